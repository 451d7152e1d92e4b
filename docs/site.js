/* global PagefindUI */

/** Pagefind finds only pages that have every word of a query, so the words that just make it a question are dropped. */
const QUESTION_WORDS = /\b(how|why|what|where|when|do|does|can|should|is|are|i|my|a|an|the|to)\b|\?/gi;

addEventListener('DOMContentLoaded', () => {
  new PagefindUI({
    element: '#site-search',
    showSubResults: true,
    showImages: false,
    processTerm: (query) => query.replace(QUESTION_WORDS, '').trim() || query,
  });
});
