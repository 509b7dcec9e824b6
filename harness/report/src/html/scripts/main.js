// The page is complete without its scripts. They add the controls.

import { readAddress } from "./choices.js";
import { addControls, followSelect, openEverything } from "./controls.js";
import { copyCommand } from "./copying.js";
import { all, onClick } from "./elements.js";
import { filterByName, followLinks } from "./navigation.js";
import { saveChart } from "./saving.js";
import { giveValuesOnHover } from "./tooltip.js";

const root = document.documentElement;
root.classList.add("scripted");
for (const select of all(document, "[name=theme]", HTMLSelectElement)) {
  followSelect(select, (theme) => (root.dataset.theme = theme));
}
all(document, "[name=filter]", HTMLInputElement).forEach(filterByName);
all(document, "#tooltip", HTMLElement).forEach(giveValuesOnHover);
addControls(document);
onClick(".copy", copyCommand);
onClick(".save", saveChart);
window.addEventListener("beforeprint", () => openEverything(document));
window.addEventListener("afterprint", readAddress);
followLinks();
