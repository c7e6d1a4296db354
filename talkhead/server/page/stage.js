// The picture and its caption. The server draws the picture in the shape of this box.

const PATCH_HEADER_BYTES = 12;
const RESIZE_MS = 250; // A window that is being dragged asks for no new picture until it rests.
const LINE = 1.3, BORDER = 0.2, MARGIN = 0.4; // In font sizes, as in page.css.

export class Stage {
  #box; #canvas; #plate; #words;
  #layout = null;
  #shown = null;
  #caption = null;
  #drawing = Promise.resolve();
  #pageHeight = 0;

  constructor(box, canvas, plate, words, onresize) {
    [this.#box, this.#canvas, this.#plate, this.#words] = [box, canvas, plate, words];
    let timer;
    new ResizeObserver(() => {
      this.#fit();
      clearTimeout(timer);
      timer = setTimeout(onresize, RESIZE_MS);
    }).observe(box);
  }

  // In the screen's own pixels.
  get size() {
    return [this.#box.clientWidth, this.#box.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  }

  // Expects a whole new picture, of `layout.size`. `layout.mouth` is a rectangle within it.
  reset(layout) {
    this.#layout = layout;
  }

  // Resolves once a message's patches are drawn, after all that came before.
  draw(data) {
    const decoding = Promise.all(Array.from(patchesOf(data)));
    const layout = this.#layout;
    const paint = async () => this.#paint(await decoding, layout);
    return (this.#drawing = this.#drawing.then(paint, paint));
  }

  showCaption(caption) {
    this.#caption = caption;
    this.#plate.hidden = caption === null;
    if (caption === null) return this.#words.replaceChildren();
    const { words, current } = caption;
    const mark = document.createElement("mark");
    const before = words.slice(0, current ?? words.length).join("");
    mark.textContent = words[current]?.trimEnd() ?? "";
    const after = words.join("").slice(before.length + mark.textContent.length);
    this.#words.replaceChildren(before, mark, after);
    // Turn to the page that holds the word.
    const middle = mark.offsetTop + parseFloat(this.#plate.style.fontSize) / 2;
    const top = current === null ? this.#words.scrollHeight : middle - (middle % this.#pageHeight);
    this.#words.scrollTop = top;
  }

  #paint(patches, layout) {
    const isFirst = layout !== this.#shown;
    if (isFirst) [this.#canvas.width, this.#canvas.height] = layout.size;
    const context = this.#canvas.getContext("2d");
    for (const [left, top, picture, matte] of patches) {
      context.globalCompositeOperation = "source-over";
      if (matte) {
        context.clearRect(left, top, matte.width, matte.height);
        context.drawImage(matte, left, top);
        context.globalCompositeOperation = "source-atop";
        matte.close();
      }
      context.drawImage(picture, left, top);
      picture.close();
    }
    if (isFirst) {
      const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
      this.#box.style.background = `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
      this.#shown = layout;
      this.#fit();
    }
  }

  // A picture of another shape, as while the window is resized, stands on the bottom edge.
  #fit() {
    if (this.#shown === null) return;
    const { clientWidth: width, clientHeight: height } = this.#box;
    const { size: [columns, rows], mouth } = this.#shown;
    const scale = Math.min(height / rows, width / columns);
    const [left, top] = [(width - columns * scale) / 2, height - rows * scale];
    setPixels(this.#canvas, { left, top, width: columns * scale, height: rows * scale });
    this.#placeCaption(width, height, top + mouth[1] * scale, top + mouth[3] * scale);
  }

  // Below the mouth if a line fits there, and otherwise one line at the top.
  #placeCaption(width, height, mouthTop, mouthBottom) {
    const usual = Math.max((width * height) ** 0.35 / 3, 11);
    const room = height - mouthBottom;
    const linesAt = (size) => Math.floor((room / size - 2 * BORDER - MARGIN) / LINE);
    const sizes = [1, 0.85, 0.7].map((share) => Math.round(share * usual));
    const below = sizes.slice(0, 2).find((s) => linesAt(s) > 1) ?? sizes.find((s) => linesAt(s) > 0);
    const fontSize = below ?? sizes.at(-1);
    const lines = below ? Math.min(linesAt(below), height > 1.3 * width ? 3 : 2) : 1;
    const lineHeight = Math.floor(LINE * fontSize);
    this.#pageHeight = lines * lineHeight;
    const spare = room - this.#pageHeight - (2 * BORDER + MARGIN) * fontSize;
    const gap = MARGIN * fontSize + (below ? spare / 8 : 0);
    this.#plate.style.top = this.#plate.style.bottom = "auto";
    setPixels(this.#plate, { fontSize, lineHeight, [below || mouthTop < room ? "bottom" : "top"]: gap });
    setPixels(this.#words, { maxHeight: this.#pageHeight });
    this.showCaption(this.#caption);
  }
}

function* patchesOf(data) {
  const view = new DataView(data);
  for (let at = 0; at < data.byteLength; ) {
    const [left, top] = [view.getUint16(at, true), view.getUint16(at + 2, true)];
    const lengths = [view.getUint32(at + 4, true), view.getUint32(at + 8, true)];
    at += PATCH_HEADER_BYTES;
    const files = lengths.filter(Boolean).map((length) => new Blob([data.slice(at, (at += length))]));
    yield Promise.all([left, top, ...files.map((file) => createImageBitmap(file))]);
  }
}

function setPixels(element, lengths) {
  for (const [name, length] of Object.entries(lengths)) element.style[name] = `${length}px`;
}
