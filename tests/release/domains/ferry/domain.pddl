(define (domain ferry)
  (:requirements :typing)
  (:types car port)
  (:predicates (at ?car - car ?port - port) (aboard ?car - car) (ferry-at ?port - port) (ferry-empty))
  (:action board
    :parameters (?car - car ?port - port)
    :precondition (and (at ?car ?port) (ferry-at ?port) (ferry-empty))
    :effect (and (aboard ?car) (not (at ?car ?port)) (not (ferry-empty))))
  (:action sail
    :parameters (?from ?to - port)
    :precondition (ferry-at ?from)
    :effect (and (ferry-at ?to) (not (ferry-at ?from))))
  (:action land
    :parameters (?car - car ?port - port)
    :precondition (and (aboard ?car) (ferry-at ?port))
    :effect (and (at ?car ?port) (ferry-empty) (not (aboard ?car)))))
