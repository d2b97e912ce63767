module github.com/dbtprove/dbtprove

go 1.26
