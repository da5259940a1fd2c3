// Starts every player on the page that has not been started. Declares nothing global.
(() => {
  "use strict";

  /** @typedef {{generation: string, population: string, image: string}} Frame */

  const MAX_PLAIN_DIGITS = 13;

  /**
   * "1,234,567", or "1.235e+40" where that would be too long. Counts outgrow JavaScript's numbers.
   * @param {string} digits
   * @returns {string}
   */
  function readable(digits) {
    if (digits.length <= MAX_PLAIN_DIGITS) return BigInt(digits).toLocaleString("en");
    const [mantissa, carry] = Number(`${digits[0]}.${digits.slice(1, 9)}e0`)
      .toExponential(3)
      .split("e");
    return `${mantissa}e+${digits.length - 1 + Number(carry)}`;
  }

  class Player {
    /** @param {HTMLElement} root */
    constructor(root) {
      this.root = root;
      /** @type {Frame[]} */
      this.frames = JSON.parse(this.part("script").textContent ?? "");
      this.last = this.frames.length - 1;
      this.image = /** @type {HTMLImageElement} */ (this.part("img"));
      this.slider = /** @type {HTMLInputElement} */ (this.part("[name=frame]"));
      this.speed = /** @type {HTMLSelectElement} */ (this.part("[name=speed]"));
      this.mode = /** @type {HTMLSelectElement} */ (this.part("[name=mode]"));
      this.index = 0;
      this.direction = 1;
      /** @type {number | undefined} Set while playing. */
      this.timer = undefined;

      this.slider.max = String(this.last);
      this.mode.value = root.dataset.mode ?? "";
      this.listen();
      this.show(0);
      if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.play();
    }

    /**
     * @param {string} selector
     * @returns {HTMLElement}
     */
    part(selector) {
      return /** @type {HTMLElement} */ (this.root.querySelector(selector));
    }

    listen() {
      this.part("[name=play]").onclick = this.image.onclick = () => this.toggle();
      this.part("[name=back]").onclick = () => this.step(-1);
      this.part("[name=forward]").onclick = () => this.step(1);
      this.slider.oninput = () => this.seek(Number(this.slider.value));
      this.speed.onchange = () => this.changeSpeed(0);
      this.root.onkeydown = (event) => this.onKey(event);
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
      /** @type {Record<string, (() => void) | undefined>} */
      const actions = {
        " ": () => this.toggle(),
        ArrowLeft: () => this.step(-1),
        ArrowRight: () => this.step(1),
        Home: () => this.seek(0),
        End: () => this.seek(this.last),
        "+": () => this.changeSpeed(1),
        "=": () => this.changeSpeed(1),
        "-": () => this.changeSpeed(-1),
        m: () => this.nextMode(),
        M: () => this.nextMode(),
      };
      const action = actions[event.key];
      // A focused button or list keeps its own use of the space bar.
      const isTaken = event.key === " " && this.root.querySelector(":focus:not(input)");
      if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      event.stopPropagation(); // Notebooks have shortcuts of their own.
      action();
    }

    /** @param {number} index */
    show(index) {
      const frame = this.frames[index];
      this.index = index;
      this.slider.value = String(index);
      this.image.src = frame.image;
      for (const name of /** @type {const} */ (["generation", "population"])) {
        const label = this.part(`[data-shows=${name}]`);
        label.textContent = readable(frame[name]);
        label.title = frame[name];
      }
    }

    play() {
      const interval = Number(this.root.dataset.interval) / Number(this.speed.value);
      clearInterval(this.timer);
      this.timer = window.setInterval(() => this.tick(), interval);
      this.part("[name=play]").setAttribute("aria-label", "Pause");
    }

    pause() {
      clearInterval(this.timer);
      this.timer = undefined;
      this.part("[name=play]").setAttribute("aria-label", "Play");
    }

    toggle() {
      if (this.timer !== undefined) return this.pause();
      if (this.mode.value === "once" && this.index === this.last) this.show(0);
      this.play();
    }

    tick() {
      // A notebook drops the output of a cell that is run again.
      if (this.last === 0 || !this.root.isConnected) return this.pause();
      if (this.mode.value !== "reflect" || this.index === 0) this.direction = 1;
      else if (this.index === this.last) this.direction = -1;
      this.show(this.neighbour(this.direction));
      if (this.mode.value === "once" && this.index === this.last) this.pause();
    }

    /**
     * @param {number} direction 1 or -1.
     * @returns {number} The next frame that way. Only a loop goes past an end.
     */
    neighbour(direction) {
      const index = this.index + direction;
      if (this.mode.value === "loop") return (index + this.frames.length) % this.frames.length;
      return Math.max(0, Math.min(this.last, index));
    }

    /** @param {number} index */
    seek(index) {
      this.pause();
      this.show(index);
    }

    /** @param {number} direction */
    step(direction) {
      this.seek(this.neighbour(direction));
    }

    /** @param {number} places Up the list of speeds. */
    changeSpeed(places) {
      if (this.speed.options[this.speed.selectedIndex + places]) this.speed.selectedIndex += places;
      if (this.timer !== undefined) this.play();
    }

    nextMode() {
      this.mode.selectedIndex = (this.mode.selectedIndex + 1) % this.mode.length;
    }
  }

  for (const root of document.querySelectorAll(".hashlife-player:not([data-started])")) {
    root.setAttribute("data-started", "");
    new Player(/** @type {HTMLElement} */ (root));
  }
})();
