/* A browser gives the game one thread, so flecs's locks do nothing and it can start no other. */
#include <stdint.h>

#define pthread_t uintptr_t
#define pthread_mutex_t int
#define pthread_cond_t int
#define pthread_create(thread, attributes, run, argument) (-1)
#define pthread_join(thread, result) (-1)
#define pthread_self() 0
#define pthread_mutex_init(mutex, attributes) 0
#define pthread_mutex_destroy(mutex) 0
#define pthread_mutex_lock(mutex) 0
#define pthread_mutex_unlock(mutex) 0
#define pthread_cond_init(condition, attributes) 0
#define pthread_cond_destroy(condition) 0
#define pthread_cond_signal(condition) 0
#define pthread_cond_broadcast(condition) 0
#define pthread_cond_wait(condition, mutex) 0
