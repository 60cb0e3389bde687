import { byId } from "./dom.js";
import { stream } from "./screen.js";

const REFRESH_MS = 1500;

// A slider looks set before anyone has touched it, and must not pass for an answer.
for (const slider of document.querySelectorAll("input")) {
  if (slider.type !== "range") continue;
  const shown = slider.parentElement?.querySelector("output");
  const touch = () => {
    slider.setCustomValidity("");
    slider.name = slider.dataset.name ?? slider.name;
    if (shown) shown.value = slider.value;
  };
  if (slider.required) slider.setCustomValidity("Please move the slider.");
  for (const type of ["input", "pointerup", "keyup"]) slider.addEventListener(type, touch);
}

if (document.getElementById("refreshes")) {
  const refresh = () => fetch(location.href, { method: "HEAD" }).then(() => location.reload(), later);
  const later = () => void setTimeout(refresh, REFRESH_MS);
  later();
}

if (document.getElementById("game")) playRound();

function playRound() {
  const [offers, trouble] = [byId("offers", HTMLFormElement), byId("trouble", HTMLElement)];
  const controls = byId("controls", HTMLFieldSetElement);
  const tellFocus = () => send({ focus: document.hasFocus() && !document.hidden });
  const choose = () => {
    const entries = [...controls.querySelectorAll("input")].map(({ name, value }) => [name, Number(value)]);
    send({ choose: Object.fromEntries(entries) });
  };
  let isLeaving = false;
  const { canvas, send } = stream({
    /** @param {{ status?: { round: number, may_choose: boolean, trouble: string } }} message */
    receive({ status }) {
      if (!status || isLeaving) return;
      [controls.disabled, trouble.textContent] = [!status.may_choose, status.trouble];
      isLeaving = String(status.round) !== offers.dataset.round;
      if (isLeaving) location.reload();
    },
    opened() {
      tellFocus();
      choose();
    },
  });
  offers.addEventListener("input", choose);
  offers.addEventListener("pointerup", () => canvas.focus());
  for (const type of ["blur", "focus"]) addEventListener(type, tellFocus);
  document.addEventListener("visibilitychange", tellFocus);
}
