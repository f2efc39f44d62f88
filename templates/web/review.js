// After a refusal, people type the value again. Its keys must not act: 0,8 would save a zero.
const refused = document.querySelector("[data-refused]");
refused?.focus();
refused?.select?.();

// A key presses, or moves to, whatever has it as its data-key. Escape leaves a field.
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.activeElement.blur();
  // A key that is held down must not settle one case after another.
  const unmeant = event.repeat || event.ctrlKey || event.metaKey || event.altKey;
  if (unmeant || event.target.matches("input")) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!target || (event.target === refused && target.matches("button"))) return;
  event.preventDefault();
  if (target.matches("input")) target.focus();
  else target.click();
});
