<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/graphveil/Graphveil">
    <file>style.css</file>

    <file>icons/scalable/actions/veil-audit-symbolic.svg</file>
    <file>icons/scalable/actions/veil-cohort-symbolic.svg</file>
    <file>icons/scalable/actions/veil-generate-symbolic.svg</file>
    <file>icons/scalable/actions/veil-homophily-symbolic.svg</file>
    <file>icons/scalable/actions/veil-lasso-symbolic.svg</file>
    <file>icons/scalable/actions/veil-table-symbolic.svg</file>
    <file>icons/scalable/actions/veil-trade-off-symbolic.svg</file>
    <file>icons/scalable/apps/org.graphveil.Graphveil.svg</file>

    <!-- Templates, from ui/. -->
    <file>account-view.ui</file>
    <file>apply-dialog.ui</file>
    <file>audit-page.ui</file>
    <file>audit-view.ui</file>
    <file>column-picker.ui</file>
    <file>cohort-choice.ui</file>
    <file>cohort-page.ui</file>
    <file>explore-view.ui</file>
    <file>dialog-frame.ui</file>
    <file>export-button.ui</file>
    <file>generate-form.ui</file>
    <file>generate-page.ui</file>
    <file>glossary-window.ui</file>
    <file>guarantee-view.ui</file>
    <file>job-bar.ui</file>
    <file>match-list.ui</file>
    <file>ledger-dialog.ui</file>
    <file>lesson-panel.ui</file>
    <file>lesson-view.ui</file>
    <file>open-dialog.ui</file>
    <file>page-frame.ui</file>
    <file>patient-table.ui</file>
    <file>progress-strip.ui</file>
    <file>ranges-editor.ui</file>
    <file>save-button.ui</file>
    <file>selection-panel.ui</file>
    <file>setting-row.ui</file>
    <file>share-dialog.ui</file>
    <file>share-file.ui</file>
    <file>share-ledger.ui</file>
    <file>share-privacy.ui</file>
    <file>share-ranges.ui</file>
    <file>share-rehearsal.ui</file>
    <file>share-result.ui</file>
    <file>study-form.ui</file>
    <file>study-page.ui</file>
    <file>study-view.ui</file>
    <file>validation-window.ui</file>
    <file>welcome-page.ui</file>
    <file>who-pays-view.ui</file>
    <file>window.ui</file>
  </gresource>
</gresources>
