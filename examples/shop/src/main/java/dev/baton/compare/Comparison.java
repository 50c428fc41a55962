package dev.baton.compare;

import dev.baton.compare.sale.Outcome;
import dev.baton.compare.sale.SaleRun;
import dev.baton.compare.servers.Instances;
import dev.baton.compare.servers.Servers;
import dev.baton.terminal.ProgressBar;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the same sale with each strategy, on the same JVMs. */
public final class Comparison {
    private final Servers servers;
    private final Settings settings;
    private final PrintWriter log;

    public Comparison(Servers servers, Settings settings, PrintWriter log) {
        this.servers = servers;
        this.settings = settings;
        this.log = log;
    }

    /** Compares these strategies, or all if none is given. */
    public Report run(List<Approach> asked) throws InterruptedException {
        List<Approach> chosen = new ArrayList<>();
        Map<String, String> leftOut = new LinkedHashMap<>();
        for (Approach approach : Approach.values()) {
            if (!asked.isEmpty() && !asked.contains(approach)) {
                leftOut.put(approach.toString(), "not asked for");
            } else if (servers.addresses().has(approach.needs())) {
                chosen.add(approach);
            } else {
                leftOut.put(approach.toString(), "needs Redis: install redis-server, or give --redis");
            }
        }
        return new Report(settings, servers.describe(), chosen.isEmpty() ? List.of() : measure(chosen), leftOut);
    }

    private List<Result> measure(List<Approach> chosen) throws InterruptedException {
        Map<Approach, List<Outcome>> warmUps = new LinkedHashMap<>();
        Map<Approach, List<Outcome>> rounds = new LinkedHashMap<>();
        log.println("Starting the instances. On first use, Baton waits out Redis's guard time.");
        try (Instances instances =
                new Instances(servers.addresses(), servers.given(), settings.instances(), List.of())) {
            // All warm up before any is timed, so that none has colder code than another.
            if (settings.warmUp() > 0) {
                for (Approach approach : chosen) {
                    warmUps.put(approach, List.of(sell(instances, approach, settings.warmUp(), "warm-up")));
                }
            }
            List<Approach> order = new ArrayList<>(chosen);
            for (int round = 1; round <= settings.rounds(); round++) {
                for (Approach approach : order) {
                    Outcome outcome = sell(instances, approach, settings.stock(), "round " + round);
                    rounds.computeIfAbsent(approach, none -> new ArrayList<>()).add(outcome);
                }
                // The JVMs still get faster, which would favour whoever always came last.
                Collections.reverse(order);
            }
        }
        List<Result> results = new ArrayList<>();
        rounds.forEach((approach, outcomes) -> results.add(
                Result.of(approach, settings.instances(), warmUps.getOrDefault(approach, List.of()), outcomes)));
        return results;
    }

    private Outcome sell(Instances instances, Approach approach, int stock, String stage) throws InterruptedException {
        instances.use(approach);
        SaleRun sale = SaleRun.prepare(instances.clients(), instances.newProduct(), stock, settings.buyers());
        try (ProgressBar bar = new ProgressBar(stage + "  " + approach, sale.orders())) {
            return sale.run(done -> bar.show(done, ""));
        }
    }
}
