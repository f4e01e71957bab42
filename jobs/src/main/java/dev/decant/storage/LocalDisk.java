package dev.decant.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.functional.RemoteIterators;

/**
 * Hadoop's local file system, for the embedded Spark. Without Hadoop's native library, the stock
 * one starts an {@code ls} process for each file of a table that it lists.
 */
public final class LocalDisk extends LocalFileSystem {
  @Override
  public RemoteIterator<LocatedFileStatus> listLocatedStatus(Path folder) throws IOException {
    List<LocatedFileStatus> entries = new ArrayList<>();
    for (FileStatus entry : listStatus(folder)) {
      PosixFileAttributes posix =
          Files.readAttributes(Storage.local(entry.getPath()), PosixFileAttributes.class);
      FileStatus whole =
          new FileStatus(
              entry.getLen(),
              entry.isDirectory(),
              entry.getReplication(),
              entry.getBlockSize(),
              entry.getModificationTime(),
              entry.getAccessTime(),
              FsPermission.valueOf("-" + PosixFilePermissions.toString(posix.permissions())),
              posix.owner().getName(),
              posix.group().getName(),
              entry.getPath());
      entries.add(
          new LocatedFileStatus(
              whole, entry.isFile() ? getFileBlockLocations(entry, 0, entry.getLen()) : null));
    }
    return RemoteIterators.remoteIteratorFromIterable(entries);
  }
}
