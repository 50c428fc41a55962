package dev.baton.compare.servers;

import dev.baton.compare.Addresses;
import dev.baton.compare.Approach;
import dev.baton.compare.sale.ShopClient;
import dev.baton.testkit.Child;
import dev.baton.testkit.ChildJvm;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.json.JsonMapper;

/** Instances of the shop, each in a JVM of its own. They use new tables and keys, which are removed at the end. */
public final class Instances implements AutoCloseable {
    private static final List<String> FULL_SPEED = List.of("-XX:TieredStopAtLevel=4", "-Xms256m");

    private final String prefix = "compare_" + UUID.randomUUID().toString().substring(24);
    private final List<Child> instances = new CopyOnWriteArrayList<>();
    private final List<ShopClient> clients = new CopyOnWriteArrayList<>();
    private final AtomicInteger products = new AtomicInteger();
    private final Addresses addresses;
    private final Addresses lasting;
    private final List<String> jvmOptions;
    private boolean closed;

    /** @param lasting those of the servers that outlast the comparison, and so must be cleaned */
    public Instances(Addresses addresses, Addresses lasting, int size, List<String> jvmOptions) {
        this.lasting = lasting;
        this.addresses = addresses;
        this.jvmOptions = jvmOptions;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        try {
            for (int i = 0; i < size; i++) {
                instances.add(launch());
            }
            instances.forEach(instance -> clients.add(connect(instance)));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public List<ShopClient> clients() {
        return List.copyOf(clients);
    }

    /** Returns an unused product code. */
    public String newProduct() {
        return prefix + "-" + products.getAndIncrement();
    }

    /** Makes all instances serve with this strategy. */
    public void use(Approach approach) {
        clients.forEach(client -> client.use(approach));
    }

    /** Ends the last instance with kill -9. Buyers who are under way go on trying it. */
    public void killOne() {
        clients.remove(clients.size() - 1);
        instances.remove(instances.size() - 1).kill();
    }

    private Child launch() {
        List<String> options = new ArrayList<>(FULL_SPEED);
        options.addAll(jvmOptions);
        Map<String, String> properties = addresses.properties();
        properties.put("server.port", "0");
        properties.put("shop.prefix", prefix);
        properties.put("shop.cancel-unpaid-cron", "-");
        properties.put("baton.namespace", "shop-comparison");
        properties.put("logging.level.root", "warn");

        // Unlike the command line, the environment does not show passwords to other users.
        ProcessBuilder process = new ProcessBuilder(ChildJvm.command(options, Instance.class.getName()));
        process.environment().put("SPRING_APPLICATION_JSON", JsonMapper.shared().writeValueAsString(properties));
        return Child.start(process);
    }

    private static ShopClient connect(Child instance) {
        String result = instance.awaitLine(Instance.STARTED).substring(Instance.STARTED.length());
        if (!result.matches("[0-9]+")) {
            throw new IllegalStateException("An instance could not start: " + result);
        }
        return new ShopClient(Integer.parseInt(result));
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            instances.forEach(Child::kill);
            Cleanup.remove(lasting, prefix);
        }
    }
}
