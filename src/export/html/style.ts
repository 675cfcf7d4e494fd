import { markup } from '../markup';

export const REPORT_STYLE = markup`<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { margin-bottom: .2em } h2 { margin: 2em 0 .4em; padding-top: .8em; border-top: 2px solid #1c2430; font-size: 1.3em; line-height: 1.3 }
h3 { margin: 1.6em 0 .4em; font-size: 1.05em } h4 { margin: 1em 0 .3em } h2, h3, h4, summary { break-after: avoid }
a { color: #0b5cb8 } small, .muted { color: #4d5663 } small { display: block; font-size: .92em }
table { border-collapse: collapse; width: 100%; font-size: .92em; font-variant-numeric: tabular-nums } tr, svg { break-inside: avoid }
th, td { text-align: left; vertical-align: top; padding: 5px 14px 5px 0; border-bottom: 1px solid #d5d9df } td { overflow-wrap: anywhere }
thead th { color: #4d5663; font-weight: 600 } .tight { white-space: nowrap; width: 1% } .time { white-space: nowrap } .label { width: 30% }
svg { max-width: 100%; height: auto }
.summary { background: #f4f5f7; border-left: 4px solid #586170; padding: .9em 1em } .summary.critical { border-color: #b3261e }
.summary { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .6em 1.5em } dt { font-weight: 600 } dd { margin: 0 }
.severity { padding: 1px 8px; border-radius: 4px; background: #e2e5e9; font-weight: 600; white-space: nowrap }
.severity.critical { background: #b3261e; color: #fff } .severity.high { background: #fceae8; color: #8c1d18 }
.warning { color: #8c1d18; font-weight: 600 } .blank { background: #fdf1d8; padding: 0 4px }
.inferred { font-style: italic } .dismissed { color: #586170 } .dismissed b { text-decoration: line-through }
summary { cursor: pointer; margin: .6em 0; font-weight: 600 }
@media print { body { margin: 0; max-width: none; font-size: 11pt } #appendix { break-before: page } details::details-content { content-visibility: visible } }
</style>`;
