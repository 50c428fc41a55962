package dev.baton.internal;

import dev.baton.Baton;
import dev.baton.StoreException;
import dev.baton.inspect.Inspector;
import dev.baton.internal.engine.LockEngine;
import dev.baton.internal.inspect.StoreInspector;
import dev.baton.internal.runtime.Settings;
import dev.baton.spi.StoreFactory;
import dev.baton.spi.StoreProvider;
import dev.baton.support.Names;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the store for a URI, and connects to it. This is the builder's only way into the engine. */
public final class Connector {
    private static final Logger log = LoggerFactory.getLogger(Baton.class);
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]{0,31}):");
    private static final Pattern QUOTE = Pattern.compile("[\"'`\\p{Pi}\\p{Pf}]");

    /** Serves only to name a missing artifact. The providers themselves say which schemes they serve. */
    private static final Map<String, String> ARTIFACTS = Map.of(
            "(redis|valkey)s?(-sentinel|-cluster)?|redlock", "baton-redis",
            "zookeepers?", "baton-zookeeper",
            "jdbc", "baton-jdbc",
            "mongodb(\\+srv)?", "baton-mongodb",
            "etcds?", "baton-etcd",
            "kubernetes", "baton-kubernetes",
            "mem", "baton-core");

    private Connector() {}

    public static StoreFactory storeAt(String uri) {
        String clean = uri.strip();
        if (QUOTE.matcher(clean).lookingAt()) {
            throw new IllegalArgumentException(
                    "The store URI starts with a quotation mark. Remove the quotes around it:"
                            + " a properties file or an env file keeps them as part of the value");
        }
        Matcher start = SCHEME.matcher(clean);
        if (!start.lookingAt()) {
            throw new IllegalArgumentException("The store URI must start with a scheme, as in redis://127.0.0.1:6379");
        }
        String scheme = start.group(1).toLowerCase(Locale.ROOT);
        for (StoreProvider provider : ServiceLoader.load(StoreProvider.class, Connector.class.getClassLoader())) {
            if (provider.schemes().contains(scheme)) {
                return provider.at(scheme + clean.substring(scheme.length()));
            }
        }
        throw new IllegalArgumentException(explainMissing(scheme));
    }

    private static String explainMissing(String scheme) {
        for (Map.Entry<String, String> artifact : ARTIFACTS.entrySet()) {
            if (scheme.matches(artifact.getKey())) {
                return "No store on the class path serves " + scheme + ": URIs. Add the dependency dev.baton:"
                        + artifact.getValue() + ". If you have it and build one shaded jar, merge the files named"
                        + " META-INF/services/" + StoreProvider.class.getName()
                        + ", with the ServicesResourceTransformer"
                        + " of Maven Shade or mergeServiceFiles() of Gradle Shadow";
            }
        }
        return "Unknown scheme \"" + scheme + "\" in the store URI. The usual ones are redis, redis-sentinel,"
                + " redis-cluster, redlock, valkey, zookeeper, jdbc, mongodb, etcd, kubernetes and mem";
    }

    public static Baton connect(StoreFactory store, Settings settings) {
        Baton baton = new DefaultBaton(LockEngine.open(store, settings, false));
        if (log.isInfoEnabled()) {
            logLocation(baton, settings.namespace());
        }
        return baton;
    }

    /** Two applications that reach different tables do not exclude each other, and this line lets an operator see it. */
    private static void logLocation(Baton baton, String namespace) {
        try {
            String location = Names.escape(baton.inspector().status().location());
            log.info("Baton keeps the locks of the namespace {} in {}", Names.quote(namespace), location);
        } catch (StoreException e) {
            log.info("Baton is connected, but the store did not say where it keeps the locks: {}", e.getMessage());
        }
    }

    public static Inspector inspect(StoreFactory store, Settings settings) {
        LockEngine engine = LockEngine.open(store, settings, true);
        return new StoreInspector(engine, new DefaultBaton(engine)::close);
    }
}
