// Holds each field with a data-limit to the game's limit on names. maxlength would count
// UTF-16 units; the game counts characters as a person sees them, and 4 bytes for each.
"use strict";

for (const type of ["input", "compositionend"]) {
  addEventListener(type, ({ target: input, isComposing }) => {
    const limit = Number(input.dataset.limit);
    if (!limit || isComposing) return;
    const characters = Intl.Segmenter ? Array.from(new Intl.Segmenter().segment(input.value), (part) => part.segment) : [...input.value];
    const kept = characters.slice(0, limit);
    while (new Blob(kept).size > 4 * limit) kept.pop();
    if (kept.length < characters.length) input.value = kept.join("");
  });
}
