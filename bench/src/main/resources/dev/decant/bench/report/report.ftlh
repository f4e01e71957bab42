<!DOCTYPE html>
<!-- decant bench plan -->
<#assign demand = plan.demand, best = plan.best, model = plan.model, evidence = plan.evidence>
<#assign where = evidence.runs[0].environment, cost = model.codecs[best.codec].cost>
<#assign generated = evidence.workload == "generated">
<#macro chart id title>
<figure>
  <h3>${title}</h3>
  <div class="chart" id="${id}" role="img" aria-label="${title}"></div>
  <figcaption><#nested></figcaption>
</figure>
</#macro>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Capacity plan: ${demand.job} of ${say.size(demand.dailyBytes)} a day</title>
<style><#include "report.css" parse=false></style>
</head>
<body data-plan="${json}">

<header>
  <p class="asked">
    Capacity plan for <b>${demand.job}</b> of <b>${say.size(demand.dailyBytes)}</b> a day within
    <b>${say.time(demand.deadlineSeconds)}</b>, kept <b>${say.days(demand.retentionDays)}</b><#rt>
    <#if demand.growthFactor != 1>, changing by <b>${say.percent(demand.growthFactor - 1)}</b> a year</#if><#lt>
  </p>
  <h1<#if !plan.feasible> class="bad"</#if>>${plan.summary[0]}</h1>
  <p id="summary">${plan.summary[1..]?join(" ")}</p>
  <#if plan.command??><pre>${plan.command?replace(" decant.jar", " \\\n  decant.jar")}</pre></#if>
  <ul class="cautions">
    <#list plan.cautions as caution><li>${caution}</li></#list>
  </ul>
</header>

<section>
  <h2>Alternatives</h2>
  <div class="wide">
  <table id="alternatives">
    <thead>
      <tr>
        <th>Codec</th><th>Output</th><th class="n">Cores</th><th class="n">Time</th><th>Bottleneck</th>
        <th class="n">Core-hours<br>a day</th><th class="n">Stored<br>in all</th>
        <th class="n">Files a day<br>(in all)</th><th class="n">Later scan<br>on one core</th>
        <th class="n">Cost<br>a month</th><th class="n">Pays back<br>in</th>
      </tr>
    </thead>
    <tbody>
      <#list plan.alternatives as a>
      <tr class="<#if a.codec == best.codec && a.mode == best.mode>best<#elseif !a.allowed>other</#if>">
        <th>${a.codec}</th>
        <td>${a.mode}</td>
        <td class="n">${a.size.cores}</td>
        <td class="n<#if a.fit != "meets"> bad</#if>">
          ${say.time(a.estimate.seconds.expected)}<#if a.fit == "misses">, late<#elseif a.fit == "tight">, tight</#if>
          <small>${say.span(a.estimate.seconds.low, a.estimate.seconds.high)}</small>
        </td>
        <td>${a.estimate.bottleneck}</td>
        <td class="n">${say.number(a.coreHours)}</td>
        <td class="n">${say.size(a.keptBytes)}</td>
        <td class="n"><#if a.filesADay??>${a.filesADay} <small>(${a.filesKept})</small><#else>as the input</#if></td>
        <td class="n"><#if a.scanCoreSeconds??>${say.time(a.scanCoreSeconds)}<#else>not measured</#if></td>
        <td class="n">${say.number(a.monthlyCost)}</td>
        <td class="n"><#if !a.paybackDays??>&ndash;<#elseif a.paybackDays == 0>at once<#else>${say.days(a.paybackDays)}</#if></td>
      </tr>
      </#list>
    </tbody>
  </table>
  </div>
  <p class="note">
    Each row has the fewest cores that meet the deadline at the slow end of its range; where none do, those past which
    more gain little. The marked row is the <#if best.fit == "meets">cheapest that is in time, or the least work within 5% of its cost<#else>fastest</#if><#rt>
    <#if demand.codec?? || demand.mode??> among those you asked for</#if>.<#lt>
    Storage and cost are for the end of the retention, with every replica, at ${say.number(demand.prices.coreHour)} a
    core-hour and ${say.number(demand.prices.terabyteMonth)} a TB-month<#rt>
    <#if demand.prices.assumed> (<b>assumed</b>: give yours with <code>--core-price</code> and <code>--storage-price</code>)</#if>.<#lt>
    Compressing has paid back when the storage saved has covered its extra core-hours. A later scan reads one day's lines
    without parsing them<#if generated>, at the speed measured on generated web logs</#if>.
  </p>
</section>

<section>
  <h2>How far this lies from the measurements</h2>
  <p>Filled points are measured. Dashed lines and shaded ranges are the model's.</p>
  <div class="charts">
    <@chart "volume" "Time against volume">
      For each codec, on the ${say.count(plan.reach.measuredCores, "core")} and the storage that were measured, without
      start-up. The largest run had ${say.size(plan.reach.measuredBytes)}, and the plan is for ${say.size(plan.reach.plannedBytes)}.
    </@chart>
    <@chart "cores" "Time against cores">
      For ${say.size(plan.reach.plannedBytes)}. Rings mark the core counts that were measured, scaled up in volume. Scaling past
      ${say.count(plan.reach.measuredCores, "core")} was not measured.
    </@chart>
  </div>
</section>

<section>
  <h2>What decides it</h2>
  <div class="charts">
    <@chart "routes" "Single stream against parallel">
      Measured, as text. A single stream stays at its rate, however many cores there are.
    </@chart>
    <@chart "codecs" "Size against speed for each codec">
      Measured on one core, in memory<#if generated>, on generated web logs</#if>. Up and to the right is better.
    </@chart>
    <@chart "storage" "Storage over time">
      Projected from the measured sizes, with replication ${demand.replication}. From the end of the retention, old days are deleted.
    </@chart>
    <@chart "splits" "Splits and task skew">
      Measured scans of the same lines, with the number of splits in brackets. A scan can't end before its slowest task.
    </@chart>
  </div>
</section>

<section>
  <h2>The model</h2>
  <pre>time = start-up + fixed + max(waves of tasks, storage) + single stream</pre>
  <table class="terms">
    <tr>
      <th>Start-up</th><td class="n">${say.time(best.estimate.startSeconds)}</td>
      <td>Starting the JVM and Spark, and what a first job takes longer than later ones. Waiting in a queue is not counted.</td>
    </tr>
    <tr>
      <th>Fixed</th><td class="n">${say.time(best.estimate.fixedSeconds)}</td>
      <td>
        <#if cost.separated>Planning and committing: where a straight line through the measured sizes meets zero bytes.
        <#else>The runs could not tell it from the cost a byte, so all of their time counts as that, which errs on the slow side.</#if>
      </td>
    </tr>
    <tr>
      <th>Waves of tasks</th><td class="n">${say.time(best.estimate.coreSeconds)}</td>
      <td>
        A GB of text costs ${say.number(cost.coreSecondsAByte.expected * 1000000000)} core-seconds
        (${say.number(cost.coreSecondsAByte.low * 1000000000)} to ${say.number(cost.coreSecondsAByte.high * 1000000000)}). The input makes
        ${say.count(best.estimate.tasks, "task")}, which run ${best.size.cores} at a time; the slowest takes
        ${say.percent(model.skew - 1)} longer than the median. Past ${say.count(plan.reach.measuredCores, "core")}, each doubling
        is taken to make a byte up to ${say.percent(model.scaling.lossADoubling)} dearer.
      </td>
    </tr>
    <tr>
      <th>Storage</th><td class="n">${say.time(best.estimate.storageSeconds)}</td>
      <td>
        <#if model.storage.given>Reads and writes share the ${say.size(model.storage.writeCeiling)}/s that you gave, replicas included.
        <#else>
          It gave at most ${say.size(model.storage.readCeiling)}/s, and took at most ${say.size(model.storage.writeCeiling)}/s, replicas
          included. The page cache may have flattered both.
          <#if !model.storage.saturated>More streams were still gaining, so the true ceiling may be higher.</#if>
        </#if>
      </td>
    </tr>
    <tr>
      <th>Single stream</th><td class="n">${say.time(best.estimate.streamSeconds)}</td>
      <td>
        <#if best.mode == "stream">One stream reads all parts, at ${say.size(model.storage.oneStreamRead)}/s if its consumer keeps up.
        <#elseif model.joinCopies>On ${where.fileSystem}, joining parts into one file is a copy at ${say.size(model.storage.oneStreamWrite)}/s. On HDFS it copies nothing.
        <#else>HDFS joins parts into one file without copying them.</#if>
      </td>
    </tr>
  </table>
  <p class="note">
    The range adds up each term's own: at least 15% either way for a rate, and for the waves, from perfect balance to the
    worst order of tasks. The model knows only the input that was measured: a costlier query takes longer.
  </p>
</section>

<section>
  <h2>Where and when it was measured</h2>
  <table class="terms" id="provenance">
    <tr><th>Data</th><td><#if generated>generated: a table of stock movements, and web logs<#else>${evidence.workload}</#if></td></tr>
    <tr>
      <th>Place</th>
      <td>
        ${{"local": "one machine", "embedded": "the embedded cluster"}[where.place]!"a cluster"}, with
        ${say.count(where.sparkCores, "Spark core")}; ${where.fileSystem}, replication ${where.replication}
      </td>
    </tr>
    <tr><th>Driver</th><td>${where.hardware}; ${where.os}</td></tr>
    <#list evidence.runs as run>
    <tr>
      <th>Run</th>
      <td>
        ${run.started}: profile ${run.method.profile}, ${say.count(run.method.forks, "fork")} of
        ${say.count(run.method.warmups, "warm-up")} and ${say.count(run.method.iterations, "timed run")}.
        Decant ${run.environment.decant} (${run.environment.commit}), Spark ${run.environment.spark},
        Hadoop ${run.environment.hadoop}, ${run.environment.jdk}
      </td>
    </tr>
    </#list>
  </table>
</section>

<script><#include "echarts.common.min.js" parse=false></script>
<script><#include "charts.js" parse=false></script>
</body>
</html>
