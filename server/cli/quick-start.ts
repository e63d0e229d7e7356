import { setFlagsFromString } from 'node:v8';
import type { AspectStore } from '@/engine/catalog/aspects/store';

// V8's flags hold for the whole process, so only a command may set them.

/** About two seconds of work. Beyond it, optimised code earns back what it costs to compile. */
const SHORT_JOB = { entities: 2_000, sqlCharacters: 2_000_000 };
/** Optimising the parser's 22 MB of WebAssembly costs 3 s and 160 MB, and saves 0.2 s on a million characters. */
const SHORT_PARSE_CHARACTERS = 20_000_000;

/** To be called before the parser starts. */
export function tuneParser(characters: number): void {
  if (characters <= SHORT_PARSE_CHARACTERS)
    setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering --wasm-lazy-validation');
}

export function tuneForCatalog(store: AspectStore): void {
  const characters = sqlCharactersIn(store);
  if (characters === 0) return;
  tuneParser(characters);
  if (characters > SHORT_JOB.sqlCharacters) {
    // Reading SQL is recursive, so inlining doubles the compiler's work and gains nothing. What the resolver
    // leaves behind is garbage, which V8 would let grow to several times what is alive.
    setFlagsFromString('--no-turbo-inlining --heap-growing-percent=30');
  } else if (store.entities.size <= SHORT_JOB.entities) setFlagsFromString('--no-opt');
}

/**
 * A scan runs some 400 functions often enough to be optimised, and each only briefly. V8 drops that code with the
 * scan's closures, and compiles it anew for the next. With little inlined, a rescan takes a quarter less time.
 */
export function tuneForScans(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=60');
}

export function tuneForOneScan(): void {
  tuneForScans();
  // Nearly all that it allocates stays alive, so a young generation that grows slowly copies it again and again.
  setFlagsFromString('--semi-space-growth-factor=16');
}

function sqlCharactersIn({ entities }: AspectStore): number {
  let characters = 0;
  for (const {
    viewProperties: view,
    queryProperties: query,
    dataTransformLogic: logic,
  } of entities.values()) {
    const texts = [
      view?.formattedViewLogic ?? view?.viewLogic,
      query?.statement.value,
      ...(logic?.transforms ?? []).map(({ queryStatement }) => queryStatement?.value),
    ];
    for (const text of texts) characters += text?.length ?? 0;
  }
  return characters;
}
