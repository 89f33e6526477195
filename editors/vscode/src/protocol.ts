// The server's own commands and notification. docs/editors.md describes them.
import type { Location, Position } from 'vscode-languageclient';

export interface Argument {
  uri?: string;
  position?: Position;
  target?: string;
  base?: string;
  token?: string;
  parts?: boolean;
  staleDocs?: boolean;
  tests?: boolean;
  page?: string;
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

export interface Answers {
  'archls.overview': { target: Item; summary: string; dependents: Item[]; dependencies: Item[]; docs: Item[] };
  'archls.page': { title: string; html: string; page: string };
  'archls.draftModel': { uri: string; text: string };
  'archls.insertDiagram': boolean;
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
