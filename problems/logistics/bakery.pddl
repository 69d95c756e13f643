(define (problem task)
  (:domain logistics)
  (:objects
    mill - place
    flour - package
    bakery garage - place
    the-truck - truck
    town - city)
  (:init
    (at flour mill)
    (at the-truck mill)
    (in-city bakery town)
    (in-city garage town)
    (in-city mill town))
  (:goal (and (at flour bakery) (at the-truck garage))))
