package dev.decant.bench.results;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** One thing to time, such as {@code export/decant-parts query=table rows=2000000}. */
public record Case(String suite, String name, Map<String, String> params) {
  /** The parameter that limits Spark's cores. Without it a case has them all. */
  public static final String CORES = "cores";

  public static final String ROWS = "rows";

  public Case {
    params = Collections.unmodifiableMap(new TreeMap<>(params));
  }

  public static Case of(String suite, String name) {
    return new Case(suite, name, Map.of());
  }

  public Case with(String param, Object value) {
    Map<String, String> more = new TreeMap<>(params);
    more.put(param, value.toString());
    return new Case(suite, name, more);
  }

  public Case without(String param) {
    Map<String, String> fewer = new TreeMap<>(params);
    fewer.remove(param);
    return new Case(suite, name, fewer);
  }

  public Case named(String other) {
    return new Case(suite, other, params);
  }

  public String param(String param) {
    return Objects.requireNonNull(params.get(param), param);
  }

  public long rows() {
    return Long.parseLong(param(ROWS));
  }

  public String id() {
    StringBuilder id = new StringBuilder(suite + "/" + name);
    params.forEach((param, value) -> id.append(' ').append(param).append('=').append(value));
    return id.toString();
  }
}
