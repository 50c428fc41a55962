package dev.baton.zookeeper.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.curator.utils.ZKPaths;
import org.jspecify.annotations.Nullable;

/**
 * The content of a bucket of queues: {@code ZXID KEY POSITION}. It says that all claims before that position have left the
 * directory {@code KEY}, which was created by the transaction {@code ZXID}. That stays true for ever, so an old hint does
 * no harm. The names of a bucket overwrite each other's hints, and release 0.1.0 writes none.
 */
public record HeadHint(String directory, long directoryZxid) {

    public byte[] bytes(long position) {
        return (prefix() + position).getBytes(UTF_8);
    }

    /** Returns the position in the bucket's hint, or zero if the hint is about another directory. */
    public long positionIn(@Nullable Znode bucket) {
        return bucket != null && bucket.text().startsWith(prefix())
                ? Long.parseLong(bucket.text().substring(prefix().length()))
                : 0;
    }

    private String prefix() {
        return directoryZxid + " " + ZKPaths.getNodeFromPath(directory) + " ";
    }
}
