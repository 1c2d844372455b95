// Trains a small neural network of floats by back-propagation.
#include "training.h"

enum { INPUTS = 10, HIDDEN = 14, OUTPUTS = 3 };

typedef struct {
    int inputs, outputs;
    float weights[HIDDEN * HIDDEN], biases[HIDDEN], values[HIDDEN], errors[HIDDEN];
} Layer;

static void start(Layer *layer, int inputs, int outputs) {
    layer->inputs = inputs;
    layer->outputs = outputs;
    for (int i = 0; i < inputs * outputs; i++)
        layer->weights[i] = (float)(random_below(200) - 100) / 300;
}

static void forward(Layer *layer, const float *input) {
    for (int i = 0; i < layer->outputs; i++) {
        float sum = layer->biases[i];
        for (int k = 0; k < layer->inputs; k++)
            sum += layer->weights[i * layer->inputs + k] * input[k];
        layer->values[i] = sum > 0 ? sum : sum * 0.1F;
    }
}

static void backward(Layer *layer, const float *input, float *input_errors) {
    memset(input_errors, 0, layer->inputs * sizeof(float));
    for (int i = 0; i < layer->outputs; i++) {
        float slope = layer->errors[i] * (layer->values[i] > 0 ? 1 : 0.1F);
        float *weights = &layer->weights[i * layer->inputs];
        for (int k = 0; k < layer->inputs; k++) {
            input_errors[k] += slope * weights[k];
            weights[k] -= 0.03F * slope * input[k];
        }
        layer->biases[i] -= 0.03F * slope;
    }
}

int main(void) {
    static Layer hidden, last;
    start(&hidden, INPUTS, HIDDEN);
    start(&last, HIDDEN, OUTPUTS);
    for (int example = 0; example < 200; example++) {
        float input[HIDDEN] = {0}, unused[HIDDEN], loss = 0;
        int pattern = random_below(1 << INPUTS);
        for (int i = 0; i < INPUTS; i++)
            input[i] = (float)(pattern >> i & 1);
        forward(&hidden, input);
        forward(&last, hidden.values);
        for (int i = 0; i < OUTPUTS; i++) {
            last.errors[i] = last.values[i] - input[i] * input[i + 1];
            loss += last.errors[i] * last.errors[i];
        }
        backward(&last, hidden.values, hidden.errors);
        backward(&hidden, input, unused);
        note((int)(loss * 1000));
    }
    return finish();
}
