(define (problem task)
  (:domain logistics)
  (:objects
    t1 - truck
    farm - place
    apples pears - package
    orchard cannery - place
    town - city)
  (:init
    (at pears orchard)
    (at t1 farm)
    (in apples t1)
    (in-city cannery town)
    (in-city farm town)
    (in-city orchard town))
  (:goal (and (at apples cannery) (at pears cannery))))
