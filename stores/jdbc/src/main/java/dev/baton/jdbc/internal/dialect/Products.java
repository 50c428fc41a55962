package dev.baton.jdbc.internal.dialect;

import dev.baton.StoreSetupException;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.support.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses the products and versions on which Baton has not been tested. */
final class Products {
    /** These speak the protocol of PostgreSQL or MySQL, but have their own row locks, clocks or routing. */
    private static final List<String> LOOKALIKES =
            List.of(("CockroachDB Greenplum Redshift openGauss GaussDB Materialize"
                            + " CrateDB TiDB OceanBase Vitess SingleStore StarRocks Doris Dolt ShardingSphere Mycat")
                    .split(" "));

    /** These lookalikes do not give their name, but their version has a mark. */
    private static final Map<String, String> MARKS =
            Map.of("-yb-", "YugabyteDB", "-pxc-", "PolarDB-X", "-tddl-", "PolarDB-X", "memsql", "SingleStore");

    private static final Pattern VERSION = Pattern.compile("(?:5\\.5\\.5-)?(\\d+(?:\\.\\d+)*)");

    private Products() {}

    /** Throws if this text, which a server or a driver gives about itself, names a product that only looks like ours. */
    static void refuseLookalike(String description) {
        String text = description.toLowerCase(Locale.ROOT);
        for (String mark : Sql.concat(LOOKALIKES, List.copyOf(MARKS.keySet()))) {
            if (text.contains(mark.toLowerCase(Locale.ROOT))) {
                throw unsupported(MARKS.getOrDefault(mark, mark));
            }
        }
    }

    static StoreSetupException unsupported(String product) {
        return new StoreSetupException("Baton does not support " + Names.escape(product)
                + ". Connect it directly to PostgreSQL, MySQL, MariaDB, H2 or SQLite, or use another store.");
    }

    /** Returns the product with the version number that the text has, unless that version is too old. */
    static String require(String product, String versionText, String oldest) {
        String found = product + " " + numberIn(versionText);
        if (!isAtLeast(versionText, oldest)) {
            throw new StoreSetupException(found + " is too old. Baton needs " + oldest + " or later.");
        }
        return found;
    }

    static boolean isAtLeast(String versionText, String oldest) {
        return Arrays.compare(partsOf(numberIn(versionText)), partsOf(oldest)) >= 0;
    }

    private static String numberIn(String versionText) {
        Matcher version = VERSION.matcher(versionText);
        return version.find() ? version.group(1) : "0";
    }

    private static long[] partsOf(String version) {
        return Arrays.stream(version.split("\\.")).mapToLong(Long::parseLong).toArray();
    }
}
