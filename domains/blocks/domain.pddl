; One arm restacks blocks on a table that has room for all of them.
(define (domain blocks)
  (:requirements :strips :typing)
  (:types block)
  (:predicates
    (on ?block - block ?below - block)
    (on-table ?block - block)
    (clear ?block - block) ; it is set down, and nothing is on it
    (holding ?block - block)
    (arm-empty))

  (:action pickup
    :parameters (?block - block)
    :precondition (and (arm-empty) (on-table ?block) (clear ?block))
    :effect (and (holding ?block)
                 (not (arm-empty)) (not (on-table ?block)) (not (clear ?block))))

  (:action putdown
    :parameters (?block - block)
    :precondition (holding ?block)
    :effect (and (arm-empty) (on-table ?block) (clear ?block)
                 (not (holding ?block))))

  (:action stack
    :parameters (?block - block ?below - block)
    :precondition (and (holding ?block) (clear ?below))
    :effect (and (arm-empty) (on ?block ?below) (clear ?block)
                 (not (holding ?block)) (not (clear ?below))))

  (:action unstack
    :parameters (?block - block ?below - block)
    :precondition (and (arm-empty) (on ?block ?below) (clear ?block))
    :effect (and (holding ?block) (clear ?below)
                 (not (arm-empty)) (not (on ?block ?below)) (not (clear ?block)))))
