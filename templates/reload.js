// Added to each page by `registry-site serve`.
const shown = new URL(import.meta.url).search.slice(1);

setInterval(async () => {
  const answer = await fetch("/_preview/version").catch(() => null);
  if (answer?.ok && (await answer.text()) !== shown) location.reload();
}, 200);
