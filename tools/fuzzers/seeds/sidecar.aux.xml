<PAMDataset><SRS>COMPD_CS["a",PROJCS["Pseudo-Mercator",GEOGCS["b",UNIT["degree",0.017]],UNIT["ft",0.3048]],VERT_CS["c",UNIT["m",1]]]</SRS>
<GeoTransform>5e5, 30, 0, 5e6, 0, -30</GeoTransform><Item sample="0" role="scale">2</Item>
<PAMRasterBand band="1"><NoDataValue>-9999</NoDataValue><Offset>3</Offset><UnitType>ft</UnitType></PAMRasterBand></PAMDataset>
