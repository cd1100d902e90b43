// YouTube is asked for nothing until someone wants to listen.
document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-embed]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const frame = Object.assign(document.createElement("iframe"), {
    src: link.dataset.embed,
    title: "A performance on YouTube",
    allow: "autoplay; encrypted-media; fullscreen",
    referrerPolicy: "strict-origin-when-cross-origin", // without a referrer the player refuses
  });
  link.replaceWith(frame);
  frame.focus();
});
