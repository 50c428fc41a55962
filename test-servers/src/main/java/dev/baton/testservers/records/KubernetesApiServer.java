package dev.baton.testservers.records;

import dev.baton.testkit.Link;
import dev.baton.testkit.Ports;
import dev.baton.testkit.Scratch;
import dev.baton.testkit.servers.Server;
import dev.baton.testservers.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * A Kubernetes API server on an etcd of its own, with no nodes. Its URI logs in as a service account that has only
 * {@link #ROLE}. The leader of this cluster is etcd's, and the API server is the only server that clients reach.
 */
public final class KubernetesApiServer extends Server implements Cluster {
    /** The Kubernetes namespace in which the service account has its Role. */
    public static final String NAMESPACE = "shop";

    /** The Role that the documentation gives. */
    public static final String ROLE = """
            apiVersion: rbac.authorization.k8s.io/v1
            kind: Role
            metadata:
              name: baton
            rules:
              - apiGroups: [coordination.k8s.io]
                resources: [leases]
                verbs: [get, list, watch, create, patch, delete]
            """;

    private static final String BINDING = """
            apiVersion: rbac.authorization.k8s.io/v1
            kind: RoleBinding
            metadata: {name: baton}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: baton}
            subjects: [{kind: ServiceAccount, name: app}]
            """;

    private final EtcdCluster etcd;
    private final SelfSigned certificate = SelfSigned.create();
    private final Http http = new Http(certificate);
    private final String adminToken = UUID.randomUUID().toString();

    private KubernetesApiServer(EtcdCluster etcd) {
        super("kube-apiserver");
        this.etcd = etcd;
    }

    /** Starts an API server on a single etcd member. */
    public static KubernetesApiServer start() {
        return startOn(EtcdCluster.startSingle(EtcdCluster.NO_FSYNC));
    }

    /** Starts an API server on three etcd members that reach each other through proxies. */
    public static KubernetesApiServer startWithPeerProxies() {
        return startOn(EtcdCluster.startWithPeerProxies());
    }

    private static KubernetesApiServer startOn(EtcdCluster etcd) {
        KubernetesApiServer server = started(new KubernetesApiServer(etcd));
        String rbac = "/apis/rbac.authorization.k8s.io/v1/namespaces/" + NAMESPACE;
        String accounts = "/api/v1/namespaces/" + NAMESPACE + "/serviceaccounts";
        server.call("POST", "/api/v1/namespaces", "metadata: {name: " + NAMESPACE + "}");
        server.call("POST", accounts, "metadata: {name: app}");
        server.call("POST", rbac + "/roles", ROLE);
        server.call("POST", rbac + "/rolebindings", BINDING);
        String token = server.call("POST", accounts + "/app/token", "spec: {expirationSeconds: 86400}");
        server.writeKubeconfig(server.kubeconfig(), Http.field(token, "token"));
        String review = "spec: {user: 'system:serviceaccount:%s:app', resourceAttributes: {namespace: %s, %s}}"
                .formatted(NAMESPACE, NAMESPACE, "group: coordination.k8s.io, resource: leases, verb: get");
        server.process()
                .await(
                        "apply the Role",
                        () -> server.call("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
                                .matches("(?s).*\"allowed\":\\s*true.*"));
        return server;
    }

    /** Writes a kubeconfig file that leads to this server with this bearer token. */
    public Path writeKubeconfig(Path file, String token) {
        return Scratch.write(file, """
                apiVersion: v1
                kind: Config
                current-context: test
                clusters: [{name: test, cluster: {server: '%s', certificate-authority: '%s'}}]
                users: [{name: test, user: {token: '%s'}}]
                contexts: [{name: test, context: {cluster: test, user: test, namespace: %s}}]
                """.formatted(url(), certificate.certificate(), token, NAMESPACE));
    }

    /** Returns the service account's kubeconfig file. */
    public Path kubeconfig() {
        return directory().resolve("kubeconfig");
    }

    /** Makes a request as the administrator, with a body in YAML, and returns the reply. */
    public String call(String method, String path, String yaml) {
        return http.send(
                method,
                url() + path,
                yaml,
                "Authorization",
                "Bearer " + adminToken,
                "Content-Type",
                "application/yaml");
    }

    public EtcdCluster etcd() {
        return etcd;
    }

    private String url() {
        return "https://" + address();
    }

    @Override
    public String uri() {
        return "kubernetes://" + NAMESPACE + "?kubeconfig=" + kubeconfig() + "&server=" + url();
    }

    @Override
    public EtcdServer leader() {
        return etcd.leader();
    }

    @Override
    public Link peersOf(Server member) {
        return etcd.peersOf(member);
    }

    @Override
    public void awaitHealthy() {
        etcd.awaitHealthy();
        awaitReady();
    }

    @Override
    protected void initialize() {
        Scratch.write(data().resolve("tokens.csv"), adminToken + ",admin,admin,system:masters\n");
    }

    @Override
    protected List<String> command() {
        return List.of(
                Program.KUBE_APISERVER.path(),
                "--etcd-servers=" + String.join(",", etcd.urls()),
                "--bind-address=" + Ports.HOST,
                "--advertise-address=" + Ports.HOST,
                "--secure-port=" + port(),
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=192.0.2.0/24",
                "--tls-cert-file=" + certificate.certificate(),
                "--tls-private-key-file=" + certificate.key(),
                "--service-account-issuer=" + url(),
                "--service-account-key-file=" + certificate.certificate(),
                "--service-account-signing-key-file=" + certificate.key(),
                "--token-auth-file=" + data().resolve("tokens.csv"),
                "--authorization-mode=RBAC",
                "--profiling=false");
    }

    @Override
    protected boolean isReady() {
        return Http.holds(() -> call("GET", "/readyz", "").equals("ok"));
    }

    @Override
    public void close() {
        super.close();
        etcd.close();
    }
}
