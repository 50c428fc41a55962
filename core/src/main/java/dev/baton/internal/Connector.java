package dev.baton.internal;

import dev.baton.Baton;
import dev.baton.inspect.Inspector;
import dev.baton.internal.engine.LockEngine;
import dev.baton.internal.inspect.StoreInspector;
import dev.baton.internal.runtime.Settings;
import dev.baton.internal.runtime.SystemScheduler;
import dev.baton.spi.StoreFactory;
import dev.baton.spi.StoreProvider;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The builder's way into the engine: finds the store for a URI, and connects. */
public final class Connector {
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]{0,31}):");

    /** Only for naming the module that is missing; the modules themselves say what they serve. */
    private static final Map<String, String> MODULES = Map.of(
            "redis", "baton-redis",
            "rediss", "baton-redis",
            "redis-sentinel", "baton-redis",
            "redis-cluster", "baton-redis",
            "rediss-sentinel", "baton-redis",
            "rediss-cluster", "baton-redis",
            "redlock", "baton-redis",
            "zookeeper", "baton-zookeeper",
            "jdbc", "baton-jdbc");

    private Connector() {}

    public static StoreFactory storeAt(String uri) {
        String clean = uri.strip();
        Matcher start = SCHEME.matcher(clean);
        if (!start.lookingAt()) {
            throw new IllegalArgumentException("The store URI must start with a scheme, as in redis://127.0.0.1:6379");
        }
        String scheme = start.group(1).toLowerCase(Locale.ROOT);
        TreeSet<String> known = new TreeSet<>(MODULES.keySet());
        for (StoreProvider provider : ServiceLoader.load(StoreProvider.class, Connector.class.getClassLoader())) {
            if (provider.schemes().contains(scheme)) {
                return provider.at(scheme + clean.substring(scheme.length()));
            }
            known.addAll(provider.schemes());
        }
        if (MODULES.containsKey(scheme)) {
            throw new IllegalArgumentException("The store for " + scheme
                    + ": URIs is not on the class path: add the dependency dev.baton:" + MODULES.get(scheme));
        }
        throw new IllegalArgumentException(
                "Unknown scheme \"" + scheme + "\" in the store URI; the schemes are " + String.join(", ", known));
    }

    public static Baton connect(StoreFactory store, Settings settings) {
        return new DefaultBaton(new LockEngine(store, settings, new SystemScheduler(), false));
    }

    public static Inspector inspect(StoreFactory store, Settings settings) {
        LockEngine engine = new LockEngine(store, settings, new SystemScheduler(), true);
        return new StoreInspector(engine, engine::close);
    }
}
