<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="graphveil">
  <!-- Other programs can read these, so nothing from a table belongs here. -->
  <schema id="org.graphveil.Graphveil" path="/org/graphveil/Graphveil/">
    <key name="window-width" type="i">
      <range min="1" max="16384"/>
      <default>1200</default>
      <summary>Width of the window</summary>
    </key>
    <key name="window-height" type="i">
      <range min="1" max="16384"/>
      <default>780</default>
      <summary>Height of the window</summary>
    </key>
    <key name="window-maximised" type="b">
      <default>false</default>
      <summary>Whether the window is maximised</summary>
    </key>
    <key name="colour-scheme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Whether the window is light or dark, or follows the desktop</summary>
    </key>
    <key name="plot-width" type="d">
      <range min="50" max="600"/>
      <default>170</default>
      <summary>Width of the saved figure, in millimetres</summary>
    </key>
    <key name="type-size" type="d">
      <range min="4" max="36"/>
      <default>9</default>
      <summary>Size of the text in the saved figure, in points</summary>
    </key>
    <key name="last-folder" type="s">
      <default>''</default>
      <summary>The folder where a file was last chosen</summary>
    </key>
    <key name="report-particulars" type="a{ss}">
      <default>{}</default>
      <summary>The title, investigator, purpose, recipient and protocol number of the last report</summary>
    </key>
  </schema>
</schemalist>
