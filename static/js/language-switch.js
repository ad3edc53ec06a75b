// The header's list of languages.

const list = /** @type {HTMLDetailsElement} */ (document.querySelector(".languages"));

for (const link of list.querySelectorAll("a")) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const address = new URL(location.href);
    address.searchParams.set("lang", link.hreflang);
    // Unlike the link, this keeps the fragment, what the page has since put in its address, and its state.
    history.replaceState(history.state, "", address);
    location.reload();
  });
}
addEventListener("click", (event) => (list.open &&= event.composedPath().includes(list)));
addEventListener("keydown", ({ key }) => (list.open &&= key !== "Escape"));
