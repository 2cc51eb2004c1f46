addEventListener("DOMContentLoaded", () => {
  const header = document.querySelector("header.filemart");
  const board = document.querySelector("[data-dbt-board]");
  const form = header.querySelector("form");
  const screen = matchMedia("screen and (max-width: 800px)");

  // A written page holds both drawings. The narrow one goes first, so that its ids are the ones found.
  function showDrawingThatFits() {
    const narrow = document.getElementById("narrow").content.querySelector("svg").cloneNode(true);
    const fit = () => (screen.matches ? board.prepend(narrow) : narrow.remove());
    screen.addEventListener("change", () => (fit(), window.dbtChartHover.mount()));
    fit();
  }

  function askForDrawingThatFits() {
    const ask = () => {
      const cookie = `filemart_narrow=${Number(screen.matches)}`;
      document.cookie = `${cookie}; path=/; samesite=strict`;
      const isWrong = board && Number(header.dataset.narrow) !== Number(screen.matches);
      if (isWrong && document.cookie.includes(cookie)) location.reload();
    };
    screen.addEventListener("change", () => setTimeout(ask, 500)); // printing changes it briefly
    ask();
  }

  async function reloadWhenABoardIsSaved() {
    while (true) {
      await new Promise((wake) => setTimeout(wake, 2000));
      if (document.hidden) continue;
      const version = await fetch("/_version").then((answer) => answer.text(), () => null);
      if (version === null) return; // the server has stopped
      if (version !== header.dataset.version) return location.reload();
    }
  }

  // A click applies at once. Keys step through a list, so they wait for Enter.
  function applyFilters() {
    const apply = () => form.requestSubmit(form.querySelector("button"));
    let isKeyDown = false;
    form.addEventListener("keydown", (event) => {
      isKeyDown = true;
      setTimeout(() => (isKeyDown = false), 50);
      if (event.key === "Escape") event.target.closest("details")?.removeAttribute("open");
      if (event.key === "Enter" && event.target.matches("select")) event.preventDefault(), apply();
    });
    form.addEventListener("change", (event) => {
      if (!isKeyDown && event.target.matches("select, .control > [type=checkbox]")) apply();
    });
    document.addEventListener("click", (event) => {
      for (const list of form.querySelectorAll("details[open]")) list.open = list.contains(event.target);
    });
    // Another outing starts from its own best lap, not from the lap that the last one showed.
    const fields = [...form.querySelectorAll(".control [name]")];
    const follows = (field) => field.closest("[data-follows]");
    const states = () => fields.map((each) => `${each.checked} ${each.value}`);
    let shown = states();
    form.addEventListener("formdata", ({ formData }) => {
      const changed = states().findIndex((state, at) => state !== shown[at] && !follows(fields[at]));
      if (changed >= 0) for (const { name } of fields.slice(changed).filter(follows)) formData.delete(name);
    });
    form.addEventListener("submit", () => {
      sessionStorage.filemartFocus = document.activeElement.closest(".control")?.querySelector("label").htmlFor ?? "";
      document.body.classList.add("filemart-busy");
    });
    addEventListener("pageshow", () => {
      form.reset(); // Back must show the filters of the drawing that it shows
      shown = states();
      document.body.classList.remove("filemart-busy");
      document.getElementById(sessionStorage.filemartFocus)?.focus();
      delete sessionStorage.filemartFocus;
    });
  }

  // The browser shows a custom chart's <title> late, and never on a touch screen.
  function showTitlesAtOnce() {
    const tip = document.createElement("div");
    Object.assign(tip, { className: "filemart-tip", role: "tooltip", hidden: true });
    document.body.append(tip);
    const show = ({ target, clientX: x, clientY: y }) => {
      const title = target.closest("[data-chart-id] :has(> title)")?.querySelector(":scope > title");
      if ((tip.hidden = !title)) return;
      tip.textContent = title.textContent;
      tip.style.left = "0";
      tip.style.left = `${Math.max(4, Math.min(x + 12, innerWidth - tip.offsetWidth - 4))}px`;
      tip.style.top = `${y - tip.offsetHeight - 12 < 0 ? y + 20 : y - tip.offsetHeight - 12}px`;
    };
    addEventListener("pointermove", show);
    addEventListener("pointerdown", show);
    addEventListener("scroll", () => (tip.hidden = true));
  }

  // dbt-charts draws a table's page numbers for the mouse alone.
  function turnPagesByKeyboard() {
    const prepare = () => {
      for (const button of board.querySelectorAll("[data-dbt-page-target]")) {
        button.setAttribute("tabindex", 0);
        button.setAttribute("role", "button");
        button.setAttribute("aria-label", `Page ${button.dataset.dbtPageTarget}`);
      }
    };
    screen.addEventListener("change", prepare);
    prepare();
    board.addEventListener("keydown", (event) => {
      const { target } = event, page = target.dataset.dbtPageTarget;
      if (!page || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
      const buttons = target.closest("[data-chart-id]").querySelectorAll(`[data-page="${page}"] [role=button]`);
      buttons[buttons.length - 1].focus();
    });
  }

  // The row stays selected, for a browser that refuses a page its clipboard.
  function copyOnClick() {
    for (const button of header.querySelectorAll(".to-copy button")) {
      button.addEventListener("click", () => {
        const row = button.previousElementSibling;
        getSelection().selectAllChildren(row);
        navigator.clipboard?.writeText(row.textContent).then(() => (button.textContent = "Copied"), () => {});
      });
    }
  }

  copyOnClick();
  if (document.getElementById("narrow")) showDrawingThatFits();
  if (header.dataset.version) askForDrawingThatFits(), reloadWhenABoardIsSaved();
  if (form) applyFilters();
  if (board) showTitlesAtOnce(), turnPagesByKeyboard();
});
