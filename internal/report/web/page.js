"use strict";

// The page is whole without its scripts, which only add what is marked "live".
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];

for (const element of all(".live")) element.hidden = false;
for (const button of all(".copy")) button.addEventListener("click", () => copy(button));
const narrow = matchMedia("screen and (max-width: 46rem)");
(narrow.onchange = () => all(".fold").forEach((fold) => (fold.open = !narrow.matches)))();
if (byId("filter")) filter(byId("filter"));

// copy puts a command on the clipboard, after the lines that save the files that it reads.
async function copy(button) {
  const pre = button.previousElementSibling;
  const setup = button.closest("#verdict") ? byId("setup").textContent : "";
  const text = setup + pre.textContent;
  const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  button.textContent = copied || copyOnPlainHTTP(text) ? "Copied" : "Not copied";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

// copyOnPlainHTTP is for a page that has no navigator.clipboard.
function copyOnPlainHTTP(text) {
  document.oncopy = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  const copied = document.execCommand("copy");
  document.oncopy = null;
  return copied;
}

// terms reads a query. A number matches whole numbers only, with or without a "v"
// before it, and after the title of a column only in that column.
function terms(query, titles) {
  const literal = (text) => text.replace(/[^\w\s]/g, "\\$&");
  const pattern = new RegExp(`(?:(${titles.map((title) => literal(title).replace(/s$/, "s?")).join("|")})[\\s:=]+(?=v?\\d))?(\\S+)`, "g");
  return [...query.toLowerCase().matchAll(pattern)].map(([, title, word]) => {
    const number = word.match(/^v?(\d.*)/)?.[1];
    const whole = number && `(?<![\\d.])${literal(number)}${/\d$/.test(number) ? "(?!\\d)" : ""}`;
    return { column: titles.findIndex((other) => title && other.startsWith(title)), pattern: new RegExp(whole ?? literal(word)) };
  });
}

// filter shows the rows that match every term, and makes the links from steps to rows work with it.
function filter(input) {
  const lower = (element) => element.textContent.toLowerCase();
  const titles = all("#rows th").map(lower);
  const rows = all("#rows tbody tr");
  const matches = (row, { column, pattern }) =>
    pattern.test(lower(column < 0 ? row : row.cells[column]) + (row.dataset.also ?? ""));

  function apply(query) {
    if (input.value !== query) input.value = query;
    const wanted = terms(query, titles);
    for (const row of rows) row.hidden = !wanted.every((term) => matches(row, term));
    const shown = rows.filter((row) => !row.hidden).length;
    const cut = shown ? "" : ` ${byId("cut")?.textContent ?? ""}`;
    byId("count").textContent = query && `Rows that match “${query}”: ${shown} of ${rows.length}.${cut}`;
  }

  // The query is kept with the entry in the browser's history, so Back restores both it and the rows.
  const restore = () => apply(history.state?.query ?? "");
  for (const type of ["pageshow", "popstate"]) addEventListener(type, restore);
  input.addEventListener("input", () => {
    history.replaceState({ query: input.value }, "");
    apply(input.value);
  });

  document.addEventListener("click", ({ target }) => {
    if (!target.matches("a.calls")) return;
    apply("");
    const step = target.closest("li").id;
    for (const row of rows) row.classList.toggle("chosen", !!row.dataset.steps?.split(" ").includes(step));
  });
}
