// Copying a command.

const CONFIRMATION_MS = 2000;

/** @param {HTMLElement} button */
export async function copyCommand(button) {
  const command = button.previousElementSibling;
  if (!command) return;
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    // A page that is served over plain HTTP has no `navigator.clipboard`.
    getSelection()?.selectAllChildren(command);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), CONFIRMATION_MS);
}
