package dev.baton.testservers.records;

import dev.baton.testkit.Ports;
import dev.baton.testkit.servers.Server;
import dev.baton.testservers.Program;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One member of an {@link EtcdCluster}. */
public final class EtcdServer extends Server {
    final int peerPort = Ports.reserve();

    private final List<String> arguments = new ArrayList<>();
    private final String scheme;
    private final Http http;

    EtcdServer(@Nullable SelfSigned certificate) {
        super("etcd");
        scheme = certificate == null ? "http" : "https";
        http = new Http(certificate);
        if (certificate != null) {
            addArguments("--cert-file=" + certificate.certificate(), "--key-file=" + certificate.key());
        }
    }

    /** Adds arguments for the next start. */
    public void addArguments(String... more) {
        arguments.addAll(List.of(more));
    }

    /** Returns the URL on which it serves clients. */
    public String url() {
        return scheme + "://" + address();
    }

    @Override
    public String uri() {
        return (scheme.equals("https") ? "etcds://" : "etcd://") + address();
    }

    /** Calls the JSON gateway, as in {@code call("kv/range", json)}, and returns the reply. */
    public String call(String method, String json) {
        return http.send("POST", url() + "/v3/" + method, json, "Content-Type", "application/json");
    }

    /** Returns the number of the latest change to any key. */
    public long revision() {
        return Long.parseLong(Http.field(call("kv/range", "{\"key\":\"AA==\"}"), "revision"));
    }

    boolean isLeader() {
        return isAlive()
                && Http.holds(() -> {
                    String status = http.send("POST", url() + "/v3/maintenance/status", "{}");
                    return Http.field(status, "member_id").equals(Http.field(status, "leader"));
                });
    }

    @Override
    protected void initialize() {}

    @Override
    protected List<String> command() {
        List<String> command = new ArrayList<>(List.of(
                Program.ETCD.path(),
                "--name=m" + port(),
                "--data-dir=" + data(),
                "--listen-client-urls=" + url(),
                "--advertise-client-urls=" + url(),
                "--listen-peer-urls=http://" + Ports.HOST + ":" + peerPort,
                "--logger=zap",
                "--log-level=error",
                "--bcrypt-cost=4",
                "--pre-vote"));
        command.addAll(arguments);
        return command;
    }

    @Override
    protected boolean isReady() {
        return Http.holds(() -> http.send("GET", url() + "/health", "").contains("true"));
    }
}
