// Every use of the insides of an ipywidgets slider: its elements, its noUiSlider, its model.
// tests/browser/test_controls.py fails if one changes.

const SLIDERS = ".widget-slider";

// Sends the user's moves to the kernel, and never what the kernel itself has set.
class Slider {
  constructor(element, model, whole) {
    this.model = model;
    this.whole = whole; // ipywidgets' own model, of which anywidget shows only a part
    this.label = element.querySelector(".widget-label");
    this.number = element.querySelector(".widget-readout");
    this.handles = element.querySelectorAll(".noUi-handle");
    this.track = element.querySelector(".noUi-target").noUiSlider;
    // The track reports alike a move by hand and one that follows the model. But only the
    // second comes with a change of the model, straight after it.
    let byHand;
    const moved = () => {
      byHand = true;
      queueMicrotask(() => byHand && this.send());
    };
    const followed = () => {
      byHand = false;
      this.shown = this.number.textContent;
      for (const handle of this.handles) {
        handle.ariaLabel = this.label.textContent;
        handle.ariaValueText = this.shown;
      }
    };
    const continuous = element.classList.contains("mlcourse-continuous");
    if (continuous) this.track.off("update");
    this.track.off("change");
    this.track.on(continuous ? "update" : "change", moved);
    this.track.on("end", () => this.hurry(Infinity)); // or a later click could overtake it
    model.on("change", followed);
    followed();
  }

  // The texts of its stops, if it is a menu along a track.
  get stops() {
    return this.model.get("_options_labels");
  }

  // A place is an index among the stops, an exponent on a log scale, or else the value itself.
  placeOf(value) {
    const base = this.model.get("base");
    return base ? Math.log(Math.max(value, Number.MIN_VALUE)) / Math.log(base) : value;
  }

  moveTo(places) {
    this.track.set(places);
    this.send();
  }

  send() {
    const { model, stops } = this, base = model.get("base");
    // The track computes in percentages, and makes 0.15000000000000002 of 0.15.
    const length = stops?.length ?? model.get("max") - model.get("min");
    const decimals = Math.min(Math.max(10 - Math.floor(Math.log10(length)), 0), 100);
    const places = [this.track.get()].flat().map((place) => Number(place.toFixed(decimals)));
    const values = base ? places.map((place) => base ** place) : places;
    model.set(stops ? "index" : "value", values.length > 1 ? values : values[0]);
    model.save_changes();
    this.hurry(movesAhead());
  }

  // ipywidgets holds a move back until the one before is answered, which is a whole round trip.
  // Send it now, unless so many are unanswered.
  hurry(most) {
    const { whole } = this, unanswered = whole._pending_msgs;
    if (!whole._msg_buffer || unanswered >= most) return;
    whole._pending_msgs = 1;
    whole._handle_status({ content: { execution_state: "idle" } });
    whole._pending_msgs += unanswered;
  }
}

