// The time t, a BigInt, and its controls: a slider, a field, a button for a step each way, and Play.

// parseTime reads a whole number such as 61, 1,000 or 2.5e20. It returns null for anything else.
function parseTime(text) {
  const parts = /^(\d+|\d{1,3}(?:,\d{3})+)(?:\.(\d*))?(?:e\+?(\d{1,5}))?$/i.exec(text.trim());
  if (!parts) return null;
  const [, whole, decimals = "", exponent = "0"] = parts;
  const scaled = BigInt(whole.replaceAll(",", "") + decimals) * 10n ** BigInt(exponent);
  const divisor = 10n ** BigInt(decimals.length);
  return scaled % divisor === 0n ? scaled / divisor : null;
}

// spellTime gives a long time its first six digits only.
function spellTime(time) {
  const digits = String(time);
  if (digits.length <= 10) return digits;
  return `${digits[0]}.${digits.slice(1, 6)}`.replace(/\.?0*$/, "") + `e${digits.length - 1}`;
}

class Clock {
  constructor({ horizon, places, period }, onChange) {
    Object.assign(this, { horizon: BigInt(horizon), places, period, onChange });
    this.time = 0n;
    this.timer = null;
    this.slider = byId("time");
    this.field = byId("clock");
    this.stride = this.horizon <= 1000000n ? 1n : this.strideFor(1000n);
    this.slider.max = String((this.horizon + this.stride - 1n) / this.stride);

    this.slider.addEventListener("input", () => this.goTo(this.clamp(BigInt(this.slider.value) * this.stride)));
    this.field.addEventListener("change", () => this.readField());
    byId("earlier").addEventListener("click", () => this.goTo(this.time > 0n ? this.time - 1n : 0n));
    byId("later").addEventListener("click", () => this.goTo(this.time + 1n));
    byId("play").addEventListener("click", () => (this.timer ? this.pause() : this.play()));
  }

  // strideFor returns a stride that reaches the horizon in about so many stops. It is 1 more than a multiple
  // of twice the period, so that a chain that is periodic, or nearly so, does not seem to settle.
  strideFor(stops) {
    const cycle = BigInt(2 * this.period);
    return (this.horizon / stops / cycle) * cycle + 1n;
  }

  clamp(time) {
    return time < this.horizon ? time : this.horizon;
  }

  // place returns the share of the way along the curve's axis at which a time lies.
  place(time) {
    const [first, last] = this.places;
    return first + (last - first) * Math.min(2, Number((time * 1000000n) / this.horizon) / 1e6);
  }

  readField() {
    const time = parseTime(this.field.value);
    if (time !== null) return this.goTo(time);
    this.field.setCustomValidity("Give a whole number of steps, such as 61 or 2e20.");
    this.field.reportValidity();
    this.field.value = spellTime(this.time);
  }

  goTo(time) {
    this.pause();
    this.set(time);
  }

  set(time) {
    const text = spellTime(time);
    this.time = time;
    this.slider.value = String((this.clamp(time) + this.stride - 1n) / this.stride);
    this.slider.setAttribute("aria-valuetext", text);
    this.field.setCustomValidity("");
    this.field.value = text;
    this.field.title = String(time);
    byId("relation").textContent = parseTime(text) === time ? "=" : "≈";
    this.onChange();
  }

  // play runs to the horizon in about eight seconds.
  play() {
    const stride = this.strideFor(100n);
    if (this.time >= this.horizon) this.set(0n);
    byId("play").textContent = "Pause";
    this.timer = setInterval(() => {
      this.set(this.clamp(this.time + stride));
      if (this.time === this.horizon) this.pause();
    }, Math.min(600, 8000 / Number(this.horizon / stride)));
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    byId("play").textContent = "Play";
  }
}
