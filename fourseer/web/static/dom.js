// Small helpers for the document. Words always go in as text, never as markup.

export const $ = (id) => document.getElementById(id);

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Setting the same words again would make a screen reader repeat them.
export function write(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

let noticeTimer;

export function notify(message) {
  write("notice", message);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => write("notice", ""), 6000);
}

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const formatTime = (iso) => WHEN.format(new Date(iso));

// If `change` hides, disables or removes what has the focus, its section takes it, and not the page's top.
export function keepingFocus(change) {
  const focused = document.activeElement;
  const section = focused.closest("section");
  change();
  const isUsable = focused.offsetParent && !focused.disabled;
  if (section) (isUsable ? focused : section).focus({ preventScroll: true });
}

// Some browsers refuse storage.
export function stored(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
