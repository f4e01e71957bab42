package dev.decant.source;

import dev.decant.storage.PathNames;
import dev.decant.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;

/**
 * Hadoop's globs, a name at a time. Its own walk fails on a name with a colon, and takes a folder
 * such as {@code data [1]} for a pattern.
 */
final class Globs {
  private Globs() {}

  /** The paths that match a full one, in order. A name that exists is taken literally. */
  static List<Path> matches(Storage storage, Path glob) throws IOException {
    SortedSet<Path> found = new TreeSet<>();
    for (String pattern : GlobExpander.expand(glob.toUri().getPath())) {
      List<Path> paths = List.of(PathNames.child(glob, "/"));
      for (String name : pattern.substring(1).split("/", -1)) {
        List<Path> below = new ArrayList<>();
        for (Path folder : paths) {
          if (storage.fileSystem().getFileStatus(folder).isDirectory()) {
            below.addAll(inFolder(storage, folder, name));
          }
        }
        paths = below;
      }
      found.addAll(paths);
    }
    return List.copyOf(found);
  }

  private static List<Path> inFolder(Storage storage, Path folder, String name) throws IOException {
    Path literal = PathNames.child(folder, name);
    if (storage.exists(literal)) {
      return List.of(literal);
    }
    GlobFilter filter = new GlobFilter(name);
    if (!filter.hasPattern()) {
      return List.of();
    }
    List<Path> matches = new ArrayList<>();
    for (FileStatus entry : storage.fileSystem().listStatus(folder, filter)) {
      // A staging folder such as _temporary holds no rows.
      if (PathNames.isVisible(entry.getPath().getName())) {
        matches.add(entry.getPath());
      }
    }
    return matches;
  }
}
