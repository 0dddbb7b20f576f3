#include "collection/collection-file.h"
#include "collection/neighbourhoods.h"
#include "graph/simple.h"
#include "support/support.h"

/* Such as "3:0-1,1-2 1:" */
static char *describe(const VeilCollection *collection)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < veil_collection_size(collection); i++) {
        const VeilGraph *graph = veil_collection_get(collection, i);
        g_string_append_printf(text, "%s%u:", i > 0 ? " " : "", graph->node_count);
        for (guint32 node = 0; node < graph->node_count; node++)
            for (guint32 j = graph->starts[node]; j < graph->starts[node + 1]; j++)
                if (graph->neighbours[j] > node)
                    g_string_append_printf(text, "%s%u-%u",
                                           text->str[text->len - 1] == ':' ? "" : ",", node,
                                           graph->neighbours[j]);
    }
    return g_string_free(text, FALSE);
}

static VeilCollection *open_well(const char *source)
{
    g_autoptr(GError) error = NULL;
    VeilCollection *collection = veil_collection_open(source, NULL, &error);
    g_assert_no_error(error);
    return collection;
}

/* Files as name and contents, in turn. Names with a slash make the source a folder. */
typedef struct {
    const char *files[7];
    const char *expected; /* the graphs, or a part of the error */
    const char *note;
} Case;

static char *write_case(const Case *test, size_t index)
{
    char *source = NULL;
    for (const char *const *file = test->files; *file != NULL; file += 2) {
        g_autofree char *name = g_strdup_printf("%zu/%s", index, file[0]);
        g_autofree char *path = veil_test_write_file(name, file[1], -1);
        g_free(source);
        source = strchr(file[0], '/') != NULL ? g_path_get_dirname(path) : g_strdup(path);
    }
    return source;
}

#define PATH "3:0-1,1-2"
#define GRAPHML(body) "<graphml>\n<graph>\n" body "</graph>\n</graphml>\n"

static const Case good_cases[] = {
    /* The examples of the formats' own description. */
    {{"a.g6", "DQc\n"}, "5:0-2,0-4,1-3,3-4", NULL},
    {{"a.s6", ">>sparse6<<:Fa@x^\r\n"}, "7:0-1,0-2,1-2,5-6", NULL},
    {{"mixed", "@\n:Fa@x^"}, "1: 7:0-1,0-2,1-2,5-6", "line break"},
    {{"a.edges", "# big names\n1000000 7\n7\t2000000\n9\n"}, "4:0-1,1-2", NULL},
    {{"a.edges", "1 2 {'weight': 2, 'x': 1}\n2 3 {}\n"}, PATH, NULL},
    {{"a.txt", "1 2 0.5\n2 3 1e3\n"}, PATH, "weights"},
    {{"a.txt", "1 2\n2 1\n2 3\n"}, PATH, "reverses"},
    {{"a.txt", "1 2\n2 2\n2 3\n"}, PATH, "loop"},
    {{"a.txt", "1 2\n2 3\n3 NA\n"}, "4:0-1,1-2,2-3", "line 3"},
    {{"a.txt", "\"Ann Lee\" Bo\nBo \"Cy, Jr\"\n"}, PATH, NULL},
    {{"a.csv", "\xEF\xBB\xBF"
               "Ann Lee, Bo\rBo,Cy\r"},
     PATH,
     NULL},
    {{"a.csv", "Title\nA;B\n1;2\n2;3\n;\n"}, PATH, "Line 2"},
    {{"a.csv", ",Source,Target\n0,x,y\n1,y,z\n"}, PATH, "header"},
    {{"a.graphml", GRAPHML("<edge source='&lt;' target='b'/><node id='&lt;'><data><graph/></data>"
                           "</node><node id='b'/><node id='\xE9'/>")},
     "3:0-1",
     NULL},
    {{"a.gml", "Creator \"a ] b\"\ngraph [ directed 1 node [ id 90 graphics [ x 1.5 ] ]\n"
               "node [ id 5 ] node [ id 6 ] edge [ target 90 source 5 ] ]"},
     "3:0-1",
     "directions"},
    {{"f/g10.edges", "1 2\n", "f/g2.gml", "graph [ node [ id 1 ] ]", "f/README.txt", "Two graphs"},
     "1: 2:0-1",
     "README.txt"},
    {{"f/T_A.txt", "1, 2\n2, 1\n4, 5\n5, 4\n", "f/T_graph_indicator.txt", "1\n1\n2\n2\n2\n"},
     "2:0-1 3:1-2",
     NULL},
    {{"f/edge.csv", "0,1\n1,2\n", "f/num-node-list.csv", "1\n3\n", "f/num-edge-list.csv", "0\n2\n"},
     "1: " PATH,
     NULL},
};

static void test_good_files(void)
{
    veil_test_enter_comma_locale();
    for (size_t i = 0; i < G_N_ELEMENTS(good_cases); i++) {
        const Case *test = &good_cases[i];
        g_autofree char *source = write_case(test, i);
        g_autoptr(VeilCollection) collection = open_well(source);
        g_autofree char *graphs = describe(collection);
        g_assert_cmpstr(graphs, ==, test->expected);
        g_assert_cmpint(collection->warnings->len > 0, ==, test->note != NULL);
        if (test->note != NULL)
            veil_assert_contains(collection->warnings->pdata[0], test->note);
    }
    veil_test_leave_comma_locale();
}

static const Case bad_cases[] = {
    {{"a.g6", "DQc\nDQ\n"}, "a.g6”, line 2", NULL},
    {{"a.g6", "DQc\n\nD c\n"}, "a.g6”, line 3: Character 2", NULL},
    {{"a.s6", ":Fa@x^\n:Fa@"}, "a.s6”, line 2", NULL},
    {{"a.s6", ":~~~~~~~~\n"}, "limit", NULL},
    {{"a.s6", ":~?\n"}, "line 1", NULL},
    {{"a.s6", "\n"}, "empty", NULL},
    {{"a.edges", "1 2\n2\n3 4\n"}, "a.edges”, line 2", NULL},
    {{"a.edges", "1 2\n3"}, "line 2", NULL},
    {{"a.edges", "1 2 3\n2 3\n"}, "line 2", NULL},
    {{"a.edges", "1 2\n2.0 3\n"}, "line 2", NULL},
    {{"a.csv", "a,b\n\"b,c\nc,d\n"}, "line 2: A quote is not closed", NULL},
    {{"a.txt", "%%MatrixMarket matrix\n2 2 1\n1 2\n"}, "line 1: This is a Matrix", NULL},
    {{"a.edges", "Ann Lee Bo Day\n"}, "quotes", NULL},
    {{"a.csv", "0,1,0\n1,0,1\n0,1,0\n"}, "matrix", NULL},
    {{"a.graphml", GRAPHML("<node id='a'/>\n<edge source='a' target='b'/>\n")},
     "line 4: An edge",
     NULL},
    {{"a.graphml", GRAPHML("<node id='a'/>\n<node id='a'/>\n")}, "on line 3", NULL},
    {{"a.graphml", "<graphml>\n<graph>\n<node id='a'/>\n"}, "a.graphml”, line 3", NULL},
    {{"a.graphml", "<graphml/>"}, "no graph", NULL},
    {{"a.gml", "graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ]\n]\n"}, "line 3", NULL},
    {{"a.gml", "graph [\nnode [ id 1 ]\n"}, "a.gml”, line 2", NULL},
    {{"f/notes.pdf", "x"}, "no graphs", NULL},
    {{"f/T_A.txt", "1, 2\n"}, "T_graph_indicator.txt", NULL},
    {{"f/T_A.txt", "1, 2\n2, 3\n", "f/T_graph_indicator.txt", "1\n1\n2\n"},
     "T_A.txt”, line 2",
     NULL},
    {{"f/T_A.txt", "1, 2\n2, 1\n3, 4\n", "f/T_graph_indicator.txt", "1\n1\n2\n2\n"},
     "T_A.txt”, line 3",
     NULL},
    {{"f/T_A.txt", "", "f/T_graph_indicator.txt", "1\n4000000000\n"},
     "indicator.txt”, line 2",
     NULL},
    {{"f/edge.csv", "0,1\n", "f/num-node-list.csv", "3\n", "f/num-edge-list.csv", "2\n"},
     "edge.csv”, line 1",
     NULL},
    {{"f/edge.csv", "", "f/num-node-list.csv", "9000000000\n", "f/num-edge-list.csv", "0\n"},
     "limit",
     NULL},
};

static void test_bad_files(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(bad_cases); i++) {
        g_autofree char *source = write_case(&bad_cases[i], i);
        g_autoptr(GError) error = NULL;
        g_autoptr(VeilCollection) collection = veil_collection_open(source, NULL, &error);
        g_assert_null(collection);
        veil_assert_contains(error->message, bad_cases[i].expected);
    }
}

/* Sizes around the powers of two, where sparse6 pads in a special way, with isolated nodes. */
static VeilCollection *new_awkward_collection(void)
{
    static const guint32 sizes[] = {1, 2, 3, 4, 8, 16, 17, 62, 63, 64, 300};
    VeilCollection *collection = veil_collection_new("awkward");
    g_autoptr(VeilRandom) random = veil_random_new(1);
    for (size_t i = 0; i < 12 * G_N_ELEMENTS(sizes); i++) {
        const guint32 size = sizes[i % G_N_ELEMENTS(sizes)];
        VeilEdge edges[12];
        for (size_t j = 0; j < G_N_ELEMENTS(edges); j++)
            edges[j] = (VeilEdge){veil_random_below(random, size), veil_random_below(random, size)};
        veil_collection_add(collection,
                            veil_graph_new_simple(size, edges, i / G_N_ELEMENTS(sizes)));
    }
    return collection;
}

static void test_round_trips(void)
{
    g_autoptr(VeilCollection) written = new_awkward_collection();
    g_autofree char *expected = describe(written);
    static const char *const names[] = {"a.s6", "a.graphml", "b.graphml/", "c.edges"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = veil_test_scratch_path(names[i]);
        g_assert_true(veil_collection_save(written, path, NULL));
        g_autoptr(VeilCollection) read = open_well(path);
        g_assert_cmpuint(read->warnings->len, ==, 0);
        g_assert_cmpuint(veil_collection_size(read), ==, veil_collection_size(written));
        for (guint j = 0; j < veil_collection_size(read); j++) {
            const VeilGraph *graph = veil_collection_get(written, j);
            g_assert_cmpuint(veil_collection_get(read, j)->node_count, ==, graph->node_count);
            g_assert_cmpuint(veil_graph_edge_count(veil_collection_get(read, j)), ==,
                             veil_graph_edge_count(graph));
        }
        /* An edge list numbers its nodes as they first appear. */
        g_autofree char *graphs = describe(read);
        if (!g_str_has_suffix(path, ".edges"))
            g_assert_cmpstr(graphs, ==, expected);
        g_assert_cmpint(veil_collection_check_save(path, NULL), ==,
                        !g_file_test(path, G_FILE_TEST_IS_DIR));
    }
}

typedef struct {
    const char *source;
    guint graphs;
    guint32 fewest_nodes;
    guint32 most_nodes;
    guint64 edges; /* 0 where it is not known */
} Counts;

static void check_counts(const char *source, const Counts *expected)
{
    g_autoptr(VeilCollection) collection = open_well(source);
    Counts found = {.fewest_nodes = G_MAXUINT32};
    for (guint i = 0; i < veil_collection_size(collection); i++) {
        const VeilGraph *graph = veil_collection_get(collection, i);
        found.fewest_nodes = MIN(found.fewest_nodes, graph->node_count);
        found.most_nodes = MAX(found.most_nodes, graph->node_count);
        found.edges += veil_graph_edge_count(graph) / 2;
    }
    g_assert_cmpuint(veil_collection_size(collection), ==, expected->graphs);
    g_assert_cmpuint(found.fewest_nodes, ==, expected->fewest_nodes);
    g_assert_cmpuint(found.most_nodes, ==, expected->most_nodes);
    if (expected->edges > 0)
        g_assert_cmpuint(found.edges, ==, expected->edges);
}

static void test_public_collections(void)
{
    static const Counts sets[] = {
        {"data/collections/MUTAG", 188, 10, 28, 3721},
        {"data/collections/IMDB-BINARY", 1000, 12, 136, 96531},
        {"data/collections/ogbg_molbbbp", 2039, 2, 132, 0},
        {"data/collections/ptc-gin344.s6", 344, 2, 109, 0},
        {"data/collections/protein-dd918.s6", 918, 100, 500, 0},
        {"data/graphs/polblogs/polblogs.gml", 1, 1490, 1490, 16715},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
        g_autofree char *path = veil_test_shared_path(sets[i].source);
        if (path == NULL)
            return;
        check_counts(path, &sets[i]);
    }
}

static void test_families(void)
{
    /* The edge counts are those of NetworkX's lattices. */
    check_counts("sample:grid", &(Counts){NULL, 100, 100, 361, 39150});
    check_counts("sample:triangle-grid", &(Counts){NULL, 100, 66, 210, 33725});
    g_autoptr(VeilCollection) lobsters = open_well("sample:lobster");
    for (guint i = 0; i < veil_collection_size(lobsters); i++) {
        const VeilGraph *tree = veil_collection_get(lobsters, i);
        g_autoptr(VeilGraph) component = veil_graph_new_largest_component(tree);
        g_assert_true(tree->node_count >= 10 && tree->node_count <= 100);
        g_assert_cmpuint(component->node_count, ==, tree->node_count);
        g_assert_cmpuint(veil_graph_edge_count(tree) / 2, ==, tree->node_count - 1);
    }
    g_assert_null(veil_collection_open("sample:crab", NULL, NULL));
}

static void test_neighbourhoods(void)
{
    const VeilEdge edges[] = {{0, 1}, {1, 2}, {2, 0}, {3, 2}};
    g_autoptr(VeilGraph) graph = veil_graph_new_from_edges(5, edges, G_N_ELEMENTS(edges));
    g_autoptr(VeilCollection) collection =
        veil_collection_new_neighbourhoods(graph, "a", NULL, NULL);
    g_autofree char *graphs = describe(collection);
    g_assert_cmpstr(graphs, ==, "3:0-1,0-2,1-2 3:0-1,0-2,1-2 4:0-1,0-2,0-3,1-2 2:0-1 1:");
    g_assert_true(collection->shares_edges);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/collections/good-files", test_good_files);
    g_test_add_func("/collections/bad-files", test_bad_files);
    g_test_add_func("/collections/round-trips", test_round_trips);
    g_test_add_func("/collections/public", test_public_collections);
    g_test_add_func("/collections/families", test_families);
    g_test_add_func("/collections/neighbourhoods", test_neighbourhoods);
    return g_test_run();
}
