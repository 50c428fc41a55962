package dev.baton.testservers.records;

import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.baton.testkit.Ports;
import dev.baton.testkit.Scratch;
import dev.baton.testkit.servers.Server;
import dev.baton.testservers.Program;
import java.util.ArrayList;
import java.util.List;
import org.bson.Document;

/** One MongoDB server. The module that starts it must have MongoDB's driver on its class path. */
public final class MongoServer extends Server {
    private final List<String> arguments;
    private final MongoClient admin = MongoClients.create("mongodb://" + address()
            + "/?directConnection=true&serverSelectionTimeoutMS=1000&socketTimeoutMS=20000&heartbeatFrequencyMS=500");

    MongoServer(String... arguments) {
        super("mongodb");
        this.arguments = List.of(arguments);
    }

    /** Starts a server that is no member of a replica set. */
    public static MongoServer start(String... arguments) {
        return started(new MongoServer(arguments));
    }

    @Override
    public String uri() {
        return "mongodb://" + address() + "/baton";
    }

    /** Runs a command, given as JSON, in the admin database. */
    public Document call(String command) {
        return admin.getDatabase("admin").runCommand(Document.parse(command));
    }

    /** Tells whether the server answers, and reports this flag of {@code hello} as true. */
    boolean reports(String flag) {
        try {
            return isAlive() && call("{hello: 1}").get(flag) instanceof Boolean value && value;
        } catch (MongoException notAnswering) {
            return false;
        }
    }

    @Override
    protected void initialize() {
        Scratch.write(data().resolve("created"), "");
    }

    @Override
    protected List<String> command() {
        List<String> command = new ArrayList<>(List.of(
                Program.MONGODB.path(),
                "--bind_ip=" + Ports.HOST,
                "--port=" + port(),
                "--dbpath=" + data(),
                "--nounixsocket",
                "--quiet",
                "--slowms=10000",
                "--wiredTigerCacheSizeGB=0.25",
                "--setParameter=diagnosticDataCollectionEnabled=false"));
        command.addAll(arguments);
        return command;
    }

    @Override
    protected boolean isReady() {
        try {
            return call("{ping: 1}").containsKey("ok");
        } catch (MongoException notAnswering) {
            return false;
        }
    }

    @Override
    public void close() {
        admin.close();
        super.close();
    }
}
