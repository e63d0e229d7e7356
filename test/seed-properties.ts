import fc from 'fast-check';

// The same cases on every run, so that a rare counterexample cannot fail a change that did not cause it.
if (!process.env.FUZZ_RUNS) fc.configureGlobal({ seed: 1 });
