/* Rényi accounting (Mironov, Talwar and Zhang, 2019), converted to epsilon as by Balle et al.
 * (2020). It holds for any delta and any number of steps, but is not tight. */
#pragma once

#include "privacy/mechanism.h"

/* Any set of orders is valid. Each of these holds the one before it. */
typedef enum {
    VEIL_ORDERS_INTEGER,    /* 2 to 64, 128, 256, 512 and 1024 */
    VEIL_ORDERS_FRACTIONAL, /* and 1.1 to 10.9 by 0.1: what other libraries report */
    VEIL_ORDERS_WIDE,       /* and more from 1.01 to 65536, for very large and small epsilons */
} VeilOrders;

/* An epsilon that is never below the true one. No noise gives infinity. */
double veil_renyi_epsilon(const VeilMechanism *mechanism, double noise, double delta,
                          VeilOrders orders);
