<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/export">
    <file>calculator.html</file>
    <file>calculator.js</file>
    <file>scorer.R</file>
    <file>scorer.py</file>
  </gresource>
</gresources>
