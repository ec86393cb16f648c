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

let sheets = 0;

// Opens the dialog at once, and fills it when `work` gives {title, text, body}.
export async function showSheet(title, waiting, work) {
  const mine = ++sheets;
  const fill = (content) => {
    if (mine !== sheets) return;
    write("sheet-title", content.title ?? title);
    write("sheet-text", content.text ?? "");
    $("sheet-body").replaceChildren(content.body ?? "");
  };
  fill({ text: waiting });
  if (!$("sheet").open) $("sheet").showModal();
  fill(await work().catch((error) => ({ text: error.message })));
}
