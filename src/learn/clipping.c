#include "learn/clipping.h"

#include "base/vector.h"

#include <math.h>

/* Clipping this much short keeps single-precision rounding inside the bound. */
static const double rounding_margin = 1e-5;

void veil_tape_record(VeilTape *tape, VeilLayerUse use)
{
    g_assert(tape->use_count < VEIL_MAX_LAYERS);
    tape->uses[tape->use_count++] = use;
}

static VeilMatrix view_example(const VeilLayerUse *use, VeilMatrix matrix, size_t example)
{
    if (use->starts == NULL)
        return veil_matrix_view(matrix, example, 1);
    return veil_matrix_view(matrix, use->starts[example],
                            use->starts[example + 1] - use->starts[example]);
}

/* The sum over all pairs of rows of (a_u · a_w + 1)(b_u · b_w). Without the pairs of different
 * rows, a layer that is used at several nodes would be clipped too little. */
static double square_by_pairs(VeilMatrix inputs, VeilMatrix gradients)
{
    double square = 0;
    for (size_t u = 0; u < inputs.rows; u++) {
        for (size_t w = 0; w <= u; w++) {
            const double a =
                veil_dot(veil_matrix_row(inputs, u), veil_matrix_row(inputs, w), inputs.columns);
            const double b = veil_dot(veil_matrix_row(gradients, u), veil_matrix_row(gradients, w),
                                      gradients.columns);
            square += (u == w ? 1 : 2) * (a + 1) * b;
        }
    }
    return fabs(square);
}

static double square_explicitly(VeilMatrix inputs, VeilMatrix gradients, VeilMatrix room)
{
    veil_matrix_zero(room);
    veil_dense_add_gradient((VeilDense){inputs.columns, gradients.columns, 0}, inputs, gradients,
                            room.cells);
    double square = 0;
    for (size_t row = 0; row < room.rows; row++)
        square += veil_dot(veil_matrix_row(room, row), veil_matrix_row(room, row), room.columns);
    return square;
}

/* The usual case, where each example is one row. */
VEIL_VECTORISED static void add_row_squares(const VeilLayerUse *use, size_t count,
                                            VeilScratch *scratch, double *squares)
{
    float *of_inputs = veil_scratch_borrow(scratch, count, 1).cells;
    float *of_gradients = veil_scratch_borrow(scratch, count, 1).cells;
    veil_matrix_dot_rows(use->gradients, use->gradients, of_gradients);
    if (use->sparse != NULL) {
        for (size_t row = 0; row < count; row++)
            squares[row] += (veil_sparse_get_square(use->sparse, use->sparse_rows[row]) + 1) *
                            of_gradients[row];
        return;
    }
    veil_matrix_dot_rows(use->inputs, use->inputs, of_inputs);
    for (size_t row = 0; row < count; row++)
        squares[row] += ((double)of_inputs[row] + 1) * of_gradients[row];
}

static void add_squares(const VeilLayerUse *use, size_t example_count, VeilScratch *scratch,
                        double *squares)
{
    if (use->starts == NULL) {
        add_row_squares(use, example_count, scratch, squares);
        return;
    }
    const VeilDense layer = use->layer;
    const VeilMatrix room = veil_scratch_borrow(scratch, layer.inputs + 1, layer.outputs);
    /* Pairs grow with the square of the rows; past this many, one small product is cheaper. */
    const size_t most_rows =
        MAX(layer.inputs * layer.outputs / (layer.inputs + layer.outputs) / 2, 1);
    for (size_t example = 0; example < example_count; example++) {
        const VeilMatrix inputs = view_example(use, use->inputs, example);
        const VeilMatrix gradients = view_example(use, use->gradients, example);
        squares[example] += inputs.rows <= most_rows ? square_by_pairs(inputs, gradients)
                                                     : square_explicitly(inputs, gradients, room);
    }
}

/* Vectorised by hand: the compiler's loop has too much overhead for a few dozen cells. */
static inline void scale(float *cells, size_t count, float factor)
{
    for (size_t i = 0; i < count / VEIL_LANES; i++)
        ((VeilLanes *)cells)[i] *= factor;
    for (size_t i = 0; i < count % VEIL_LANES; i++)
        cells[count - 1 - i] *= factor;
}

VEIL_VECTORISED static void scale_examples(const VeilLayerUse *use, size_t example_count,
                                           const double *factors)
{
    for (size_t example = 0; example < example_count; example++) {
        const VeilMatrix gradients = view_example(use, use->gradients, example);
        const float factor = (float)factors[example];
        if (factor == 0) {
            /* Multiplying by zero would leave a NaN in place. */
            veil_matrix_zero(view_example(use, use->inputs, example));
            veil_matrix_zero(gradients);
        } else {
            scale(gradients.cells, gradients.rows * gradients.columns, factor);
        }
    }
}

VEIL_VECTORISED static void clip_examples(const VeilTape *tape, double clip, VeilScratch *scratch)
{
    g_autofree double *squares = g_new0(double, tape->example_count);
    for (guint i = 0; i < tape->use_count; i++)
        add_squares(&tape->uses[i], tape->example_count, scratch, squares);

    g_autofree double *factors = g_new(double, tape->example_count);
    for (size_t example = 0; example < tape->example_count; example++) {
        const double length = sqrt(squares[example]) * (1 + rounding_margin);
        const double factor = clip / MAX(length, clip);
        factors[example] = length < INFINITY ? factor : 0; /* NaN too */
    }
    for (guint i = 0; i < tape->use_count; i++)
        scale_examples(&tape->uses[i], tape->example_count, factors);
}

void veil_tape_add_clipped(const VeilTape *tape, double clip, VeilScratch *scratch, float *sum)
{
    if (isfinite(clip))
        clip_examples(tape, clip, scratch);
    for (const VeilLayerUse *use = tape->uses; use < tape->uses + tape->use_count; use++) {
        if (use->sparse != NULL)
            veil_sparse_add_gradient(use->layer, use->sparse, use->sparse_rows, use->gradients,
                                     sum);
        else
            veil_dense_add_gradient(use->layer, use->inputs, use->gradients, sum);
    }
}
