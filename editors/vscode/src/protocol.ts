// The server's own commands and notification. docs/editors.md describes them.
import type { Location, Position } from 'vscode-languageclient';

export interface Argument {
  uri?: string;
  position?: Position;
  target?: string;
  base?: string;
  token?: string;
  parts?: boolean;
}

export interface Item {
  id: string;
  target: string;
  label: string;
  kind: string;
  location: Location;
  edge?: Location;
  edgeKind?: string;
  verdict?: string;
  reason?: string;
}

export interface Picture {
  target: Item;
  summary: string;
  columns: { title: string; boxes: Item[]; more: number }[];
  arrows: { from: string; to: string; kind: string }[];
}

export interface Answers {
  'archls.overview': { target: Item; summary: string; dependents: Item[]; dependencies: Item[]; docs: Item[] };
  'archls.blastRadius': Picture;
  'archls.dependents': Location[];
  'archls.drift': { text: string };
  'archls.impact': { html: string };
  'archls.previewReview': { path: string; text: string; before: string; after: string; changes: number; source: string; token: string };
  'archls.review': boolean;
  'archls.staleDocs': (Location & { path: string; verdict: string; reason: string })[];
}

export interface Status {
  folder: string;
  state: 'indexing' | 'checking' | 'ready' | 'failed';
  message?: string;
  staleDocs: number;
}

/** What the graph view asks of the extension. */
export type ViewMessage = { kind: 'ready' } | { kind: 'open' | 'centre'; item: Item };
