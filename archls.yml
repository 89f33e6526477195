holds: named
nodes:
  - ref_id: cmd
    kind: layer
    summary: Flags and terminal output
    source: cmd/
    docs: docs/architecture.md
  - ref_id: server
    kind: layer
    summary: The language server; the only code that knows LSP
    source: server/
    docs: docs/architecture.md
  - ref_id: analysis
    kind: layer
    summary: Questions asked of a snapshot
    source: analysis/
  - ref_id: index
    kind: layer
    summary: The workspace as immutable snapshots; the only code that touches disk, git or SQLite
    source: index/
    docs: docs/architecture.md
  - ref_id: editors
    kind: client
    summary: The editor plugins
    source: editors/

  - {ref_id: resolve, kind: package, source: analysis/resolve/, summary: From words to targets}
  - {ref_id: impact, kind: package, source: analysis/impact/, summary: The blast radius}
  - {ref_id: freshness, kind: package, source: analysis/freshness/, summary: Which docs are no longer true}
  - {ref_id: report, kind: package, source: analysis/report/, summary: Rendering for every front end}
  - {ref_id: drawing, kind: package, source: [analysis/report/diagram/, analysis/report/layout/, analysis/report/style/], summary: Pictures}
  - {ref_id: lang, kind: package, source: [index/lang/, index/source/], summary: "Facts, fingerprints and imports of each language"}
  - {ref_id: history, kind: package, source: index/history/, summary: The past of a workspace}
  - {ref_id: formats, kind: package, source: [index/format/, index/model/, index/yamldoc/, index/state/], summary: "Docs, models, reviews and baselines"}
  - ref_id: base
    kind: package
    source: [index/text/, index/finding/, index/git/, index/store/, index/memo/, index/paged/, index/parallel/, index/input/patch/]
    summary: What all the rest is built on

edges:
  - {src: editors, dst: server, kind: uses}
  - {src: resolve, dst: analysis, kind: part_of}
  - {src: impact, dst: analysis, kind: part_of}
  - {src: freshness, dst: analysis, kind: part_of}
  - {src: report, dst: analysis, kind: part_of}
  - {src: drawing, dst: analysis, kind: part_of}
  - {src: lang, dst: index, kind: part_of}
  - {src: history, dst: index, kind: part_of}
  - {src: formats, dst: index, kind: part_of}
  - {src: base, dst: index, kind: part_of}

rules:
  - name: layers
    description: Imports run one way
    layers: [cmd, server, analysis, index]
    edge_kind: depends_on
  - name: no-cycles
    forbid_cycles:
  - name: only-server-knows-lsp
    description: The tools that measure archls are clients of language servers, and so are not bound
    forbid_import: {from: [cmd/archls, analysis, index], to: [github.com/tliron/glsp, github.com/sourcegraph/jsonrpc2]}
  - name: only-index-reads-the-workspace
    description: Analysis is functions of a snapshot
    forbid_import: {from: analysis, to: [os, database/sql, modernc.org/sqlite, net/http]}

severity:
  undocumented: off # each package's comment is its doc
