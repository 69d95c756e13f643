; Trucks carry packages within a city, and planes carry them between airports. Vehicles have room for everything.
(define (domain logistics)
  (:requirements :strips :typing)
  (:types package vehicle - movable
          truck plane - vehicle
          movable place city)
  (:predicates
    (at ?thing - movable ?place - place)
    (in ?package - package ?vehicle - vehicle)
    (in-city ?place - place ?city - city)
    (airport ?place - place))

  (:action load-truck
    :parameters (?package - package ?truck - truck ?place - place)
    :precondition (and (at ?package ?place) (at ?truck ?place))
    :effect (and (in ?package ?truck) (not (at ?package ?place))))

  (:action unload-truck
    :parameters (?package - package ?truck - truck ?place - place)
    :precondition (and (in ?package ?truck) (at ?truck ?place))
    :effect (and (at ?package ?place) (not (in ?package ?truck))))

  (:action drive-truck
    :parameters (?truck - truck ?from - place ?to - place ?city - city)
    :precondition (and (at ?truck ?from) (in-city ?from ?city) (in-city ?to ?city))
    :effect (and (at ?truck ?to) (not (at ?truck ?from))))

  (:action load-airplane
    :parameters (?package - package ?plane - plane ?place - place)
    :precondition (and (at ?package ?place) (at ?plane ?place))
    :effect (and (in ?package ?plane) (not (at ?package ?place))))

  (:action unload-airplane
    :parameters (?package - package ?plane - plane ?place - place)
    :precondition (and (in ?package ?plane) (at ?plane ?place))
    :effect (and (at ?package ?place) (not (in ?package ?plane))))

  (:action fly-airplane
    :parameters (?plane - plane ?from - place ?to - place)
    :precondition (and (at ?plane ?from) (airport ?from) (airport ?to))
    :effect (and (at ?plane ?to) (not (at ?plane ?from)))))
