// A key presses the button that names it. In the list, j and k go from tick to tick.
document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("select, textarea, input:not([type=checkbox], [type=range])");
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || isTyping) return;
  const ticks = [...document.querySelectorAll(".tick input")];
  const step = { j: 1, k: -1 }[event.key];
  if (step) return ticks[ticks.indexOf(document.activeElement) + step]?.focus();
  const button = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (button?.checkVisibility()) button.click();
});
