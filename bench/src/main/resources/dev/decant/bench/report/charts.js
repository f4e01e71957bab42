// Draws the plan's charts as SVG of a fixed shape, which then scales to the window or the paper.
(() => {
  "use strict";
  const plan = JSON.parse(document.body.dataset.plan);
  const { demand, best, curves, evidence } = plan;
  // Okabe and Ito's colours, which stay apart for colour-blind readers.
  const [BLUE, ORANGE, GREEN, RED, GREY] = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#566372"];
  const codecColor = (i) => [GREY, BLUE, ORANGE, "#cc79a7", RED, "#56b4e9"][i % 6];
  const [WIDTH, HEIGHT] = [500, 310];

  const number = (value) => value.toLocaleString("en", { maximumSignificantDigits: value < 1000 ? 3 : 6 });
  const size = (bytes) => {
    const power = Math.min(6, Math.floor(Math.log10(Math.max(1, bytes)) / 3 + 1e-9));
    return `${number(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB", "TB", "PB", "EB"][power]}`;
  };
  const axis = (name, more, formatter = number) => ({
    name,
    nameLocation: "middle",
    nameGap: 28,
    axisLabel: { formatter },
    splitLine: { lineStyle: { color: "#edf0f3" } },
    ...more,
  });
  const doubling = (values) => ({
    type: "log",
    logBase: 2,
    min: 2 ** Math.floor(Math.log2(Math.min(...values))),
    max: 2 ** Math.ceil(Math.log2(Math.max(...values))),
  });
  const upright = (name, more, formatter) => axis(name, { nameGap: 54, ...more }, formatter);
  const names = (data) => ({ type: "category", data, inverse: true, axisLabel: { interval: 0 } });
  const dashed = (name, data, color, more) => ({
    name, data, color, type: "line", symbol: "none", lineStyle: { type: "dashed" }, ...more,
  });
  const dots = (name, data, color, more) => ({
    name, data, color, type: "scatter", symbolSize: 9, itemStyle: { opacity: 1 }, ...more,
  });
  const rule = (at, text, color) => ({
    symbol: "none",
    lineStyle: { color, type: "solid" },
    label: { formatter: text, color, position: "yAxis" in at ? "insideEndTop" : "end", distance: 2 },
    data: [at],
  });
  const ringed = (color) => ({ itemStyle: { color: "#fff", borderColor: color, borderWidth: 2, opacity: 1 }, z: 5 });
  const line = { icon: "path://M0 0h5v2H0zM8 0h5v2H8z" };

  function draw(id, option, height = HEIGHT) {
    // Drawn as elements: ECharts's SVG strings don't escape their text.
    const board = document.createElement("div");
    const chart = echarts.init(board, null, { renderer: "svg", width: WIDTH, height });
    chart.setOption({
      animation: false,
      textStyle: { fontFamily: "sans-serif" },
      grid: { left: 72, right: 28, top: 42, bottom: 44 },
      ...option,
    });
    const svg = board.querySelector("svg").cloneNode(true);
    svg.removeAttribute("style");
    svg.setAttribute("viewBox", `0 0 ${WIDTH} ${height}`);
    document.getElementById(id).append(svg);
    chart.dispose();
  }

  function drawBars(id, labels, title, series) {
    const grid = { left: 6, right: 44, top: 30, bottom: 30, containLabel: true };
    const height = Math.max(HEIGHT, 70 + 19 * labels.length);
    draw(id, { grid, legend: {}, xAxis: axis(title), yAxis: names(labels), series }, height);
  }

  function drawVolume() {
    const pairs = (points) => points.map((at) => [at.bytes, at.seconds]);
    const series = Object.entries(curves.timeByVolume).flatMap(([codec, points], i) => [
      dots(codec, pairs(evidence.sizes[codec]), codecColor(i)),
      dashed(codec, pairs(points), codecColor(i)),
    ]);
    series[1].markLine = rule({ xAxis: plan.reach.plannedBytes }, "planned", GREEN);
    draw("volume", {
      legend: { itemWidth: 10, itemHeight: 10 },
      xAxis: axis("text", { type: "log" }, size),
      yAxis: upright("seconds", { type: "log" }),
      series,
    });
  }

  function drawCores() {
    const [unit, seconds] = demand.deadlineSeconds < 300 ? ["seconds", 1] : ["minutes", 60];
    const points = curves.timeByCores;
    const of = (pick, some = points) => some.map((at) => [at.cores, pick(at.seconds) / seconds]);
    const deadline = demand.deadlineSeconds / seconds;
    const times = [deadline, ...points.flatMap((at) => [at.seconds.low / seconds, at.seconds.high / seconds])];
    const edge = { type: "line", symbol: "none", lineStyle: { opacity: 0 } };
    const chosen = plan.feasible ? "recommended" : "fastest";
    draw("cores", {
      legend: { data: ["measured cores", { name: "model", ...line }, chosen] },
      xAxis: axis("cores", doubling(points.map((at) => at.cores))),
      yAxis: upright(unit, doubling(times)),
      series: [
        { ...edge, data: of((time) => time.high), areaStyle: { color: BLUE, opacity: 0.15, origin: "start" }, z: -2 },
        { ...edge, data: of((time) => time.low), areaStyle: { color: "#fff", opacity: 1, origin: "start" }, z: -1 },
        dashed("model", of((time) => time.expected), GREY, { markLine: rule({ yAxis: deadline }, "deadline", RED) }),
        dots("measured cores", of((time) => time.expected, points.filter((at) => at.coresMeasured)), BLUE, ringed(BLUE)),
        dots(chosen, [[best.size.cores, best.estimate.seconds.expected / seconds]], GREEN, {
          symbol: "diamond", symbolSize: 17, ...ringed(GREEN), z: 4,
        }),
      ],
    });
  }

  function drawRoutes() {
    const routes = [...evidence.routes].sort((a, b) => b.rate - a.rate);
    const bars = (name, color, single) => ({
      name, color, type: "bar", stack: "one", barMaxWidth: 22,
      label: { show: true, position: "right", formatter: (bar) => number(Math.round(bar.value)) },
      data: routes.map((route) => (route.singleStream === single ? route.rate / 1e6 : null)),
    });
    drawBars("routes", routes.map((route) => route.name), "MB/s", [
      bars("parallel", BLUE, false),
      bars("single stream", ORANGE, true),
    ]);
  }

  function drawCodecs() {
    const { codecs } = evidence;
    const rates = codecs.map((codec) => codec.compressRate / 1e6);
    // A label goes to the left of its point if a neighbour is in its way on the right.
    const isCrowded = (one) => codecs.some((other) =>
      other.compressRate > one.compressRate && other.compressRate < 2 * one.compressRate
      && Math.abs(other.shrinks / one.shrinks - 1) < 0.15);
    const data = codecs.map((codec, i) => ({
      name: codec.name,
      value: [rates[i], codec.shrinks],
      label: { position: isCrowded(codec) ? "left" : "right" },
    }));
    const roomForLabels = 1.3 * Math.max(...rates);
    draw("codecs", {
      xAxis: axis("MB/s compressed by one core", doubling([...rates, roomForLabels])),
      yAxis: upright("times smaller", { nameGap: 36 }),
      series: dots("measured", data, BLUE, { label: { show: true, formatter: "{b}" } }),
    });
  }

  function drawStorage() {
    const [unit, days] = demand.retentionDays < 100 ? ["days", 1] : ["months", 365.25 / 12];
    const series = Object.entries(curves.storageByDay).map(([codec, points], i) =>
      dashed(codec, points.map((on) => [on.day / days, on.bytes]), codecColor(i)));
    series[0].markLine = rule({ xAxis: demand.retentionDays / days }, "retention", GREEN);
    draw("storage", {
      legend: line,
      xAxis: axis(`${unit} from today`),
      yAxis: upright("", {}, size),
      series,
    });
  }

  function drawSplits() {
    const { layouts } = evidence;
    const labels = layouts.map((layout) =>
      `${layout.name}${layout.splitSize === "even" ? "" : `, ${layout.splitSize}`} (${layout.splits})`);
    const bars = (name, color, pick, z) => ({
      name, color, z, type: "bar", barGap: "-100%", barMaxWidth: 22, data: layouts.map(pick),
    });
    drawBars("splits", labels, "seconds", [
      bars("median task", BLUE, (layout) => layout.medianTaskSeconds, 3),
      bars("slowest task", ORANGE, (layout) => layout.slowestTaskSeconds, 2),
    ]);
  }

  [drawVolume, drawCores, drawRoutes, drawCodecs, drawStorage, drawSplits].forEach((one) => one());
})();
