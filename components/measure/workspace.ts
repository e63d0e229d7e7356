import type { MeasurePolicy } from '@/engine/policy/measure-policy';
import type { Reading } from '@/engine/risk/files/format';
import type { Selection } from '@/engine/risk/selection';
import type { EngineClient } from './engine-client';
import type { OpenedFile } from './worker/protocol';

/** What is measured, and against which k. */
export interface Question {
  selection: Selection;
  k: number;
}

export interface ChosenFile {
  file: File;
  reading?: Reading;
  isSample?: boolean;
  /** For a file that has just been mitigated, so that it is held to the same test. */
  question?: Question;
}

/** A file that the worker holds, with what every part of the page needs to work on it. */
export interface Workspace {
  engine: EngineClient;
  chosen: ChosenFile;
  opened: OpenedFile;
  policy: MeasurePolicy;
  onChoose(chosen: ChosenFile): void;
}
